collision_library = static_library(
  'collision',
  files(
    'collision.c',
    'depenetrate.c',
    'events.c',
    'index.c',
    'meetings.c',
    'move.c',
    'mover.c',
    'pieces.c',
    'platformer.c',
    'search.c',
    'shape.c',
    'tile_rules.c',
    'tiles.c',
  ),
  dependencies: [base, asset],
)
collision = declare_dependency(link_with: collision_library, dependencies: base)
