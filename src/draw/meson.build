draw_library = static_library(
  'draw',
  files('atlas.c', 'batch.c', 'queue.c', 'quad.c'),
  dependencies: [base, stb],
)
draw = declare_dependency(link_with: draw_library, dependencies: base)
