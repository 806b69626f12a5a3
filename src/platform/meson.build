platform_library = static_library(
  'platform',
  files(
    'clock.c',
    'window.c',
  ),
  dependencies: [base, sdl, physfs],
)
platform = declare_dependency(link_with: platform_library, dependencies: base)
