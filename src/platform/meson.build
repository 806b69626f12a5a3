platform_library = static_library(
  'platform',
  files(
    'changes.c',
    'clock.c',
    'disk.c',
    'events.c',
    'files.c',
    'process.c',
    'saves.c',
    'screen.c',
    'speaker.c',
    'surface.c',
    'watchdog.c',
    'window.c',
    'workers.c',
  ),
  dependencies: [base, sdl, physfs, dependency('threads')],
)
platform = declare_dependency(link_with: platform_library, dependencies: base)
