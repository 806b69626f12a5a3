collision_library = static_library(
  'collision',
  files(
    'collision.c',
    'escape.c',
    'events.c',
    'index.c',
    'move.c',
    'mover.c',
    'pieces.c',
    'search.c',
    'shape.c',
    'tile_rules.c',
    'tiles.c',
  ),
  dependencies: [base, asset],
)
collision = declare_dependency(link_with: collision_library, dependencies: base)
