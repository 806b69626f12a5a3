collision_library = static_library(
  'collision',
  files(
    'collision.c',
    'depenetrate.c',
    'events.c',
    'index.c',
    'move.c',
    'mover.c',
    'pieces.c',
    'push.c',
    'search.c',
    'shape.c',
    'terrain.c',
    'tile_rules.c',
  ),
  dependencies: [base, asset],
)
collision = declare_dependency(link_with: collision_library, dependencies: base)
