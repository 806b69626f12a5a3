draw_library = static_library(
  'draw',
  files(
    'atlas.c',
    'batch.c',
    'quad.c',
    'queue.c',
  ),
  dependencies: [base, stb],
)
draw = declare_dependency(link_with: draw_library, dependencies: base)
