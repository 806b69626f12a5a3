# What each test links with, besides `support`.
unit_tests = {
  'atlas': [],
  'backends': [app],
  'base': [],
  'batch': [],
  'collision': [collision],
  'crowd': [platform, scene],
  'disk': [platform],
  'fonts': [app, scene],
  'gamepad': [input, platform, sdl],
  'grid': [scene],
  'images': [scene],
  'input': [input],
  'pacer': [app],
  'quad': [],
  'viewport': [app],
  'unicode': [app, scene],
  'speaker': [platform, sdl],
}
link_arguments = {
  'speaker': ['-Wl,--wrap=SDL_OpenAudioDevice,--wrap=clock_seconds'],
  'disk': ['-Wl,--wrap=fwrite,--wrap=fflush,--wrap=fsync,--wrap=fclose,--wrap=rename'],
}
foreach name, needs : unit_tests
  test(
    'unit_' + name,
    executable(
      name + '_test', name + '_test.c',
      dependencies: [support, needs],
      link_args: link_arguments.get(name, []),
    ),
    protocol: 'tap',
    env: unit_environment,
    timeout: 120,
  )
endforeach
