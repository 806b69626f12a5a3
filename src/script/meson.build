script_library = static_library(
  'script',
  files(
    'bind_assets.c',
    'bind_input.c',
    'bind_json.c',
    'bind_order.c',
    'bind_particles.c',
    'bind_saves.c',
    'bind_scene.c',
    'bind_sheets.c',
    'bind_system.c',
    'bind_test.c',
    'bind_utf8.c',
    'blame.c',
    'fast.c',
    'keys.c',
    'script.c',
    'serial.c',
  ),
  dependencies: [base, asset, draw, input, platform, scene, lua],
)
script = declare_dependency(link_with: script_library, dependencies: base)
