scene_library = static_library(
  'scene',
  files(
    'animation.c',
    'cutout.c',
    'easing.c',
    'grid.c',
    'hash.c',
    'images.c',
    'map.c',
    'map_draw.c',
    'part.c',
    'particles.c',
    'pen.c',
    'placement.c',
    'scene.c',
    'shelf.c',
    'view.c',
    'walk.c',
  ),
  dependencies: [base, asset, draw],
)
scene = declare_dependency(link_with: scene_library, dependencies: base)
