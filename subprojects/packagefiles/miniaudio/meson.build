project('miniaudio', 'c', default_options: ['werror=false', 'warning_level=0'])

miniaudio_mp3_dep = declare_dependency(
  link_with: static_library('miniaudio_mp3', 'miniaudio_mp3.c', c_args: '-ffp-contract=off'),
  include_directories: '.',
)
