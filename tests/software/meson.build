# neon_check.c is built by scripts/test-neon.
software_scenes = static_library('software_scenes', 'scenes.c', dependencies: support)

foreach name : ['backend', 'memory', 'present', 'reference', 'workers']
  test(
    'software_' + name,
    executable(
      name + '_test',
      name + '_test.c',
      link_with: software_scenes,
      link_args: name == 'memory' ? ['-Wl,--wrap=calloc,--wrap=realloc'] : [],
      dependencies: [support, platform, sdl],
    ),
    protocol: 'tap',
    env: unit_environment,
  )
endforeach
