render_library = static_library(
  'render',
  files(
    'atlas.c',
    'batch.c',
    'quad.c',
    'queue.c',
    'target.c',
  ),
  dependencies: [base, stb],
)
render = declare_dependency(link_with: render_library, dependencies: base)

subdir('software')
subdir('vulkan')
