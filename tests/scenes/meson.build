games = {
  'plain': 'tests/scenes/plain',
  'pixel_art': 'tests/scenes/pixel_art',
  'images': 'tests/scenes/images',
  'maps': 'tests/scenes/maps',
  'collision': 'tests/scenes/collision',
  'large': 'tests/scenes/large',
  'shapes': 'tests/scenes/shapes',
  'sheets': 'tests/scenes/sheets',
  'sound': 'tests/scenes/sound',
  'text': 'tests/scenes/text',
  'gallery': 'examples/gallery',
  'cards': 'examples/cards',
  'platformer': 'examples/platformer',
  'shooter': 'examples/shooter',
  'swarm': 'examples/swarm',
}
foreach name, folder : games
  test(
    'scenes_' + name, python,
    args: [files('run.py'), moth, meson.project_source_root() / folder],
    env: {'MOTH_VULKAN_VALIDATE': '1'},
    protocol: 'tap',
    timeout: 600,
  )
endforeach
