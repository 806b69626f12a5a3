project('libunibreak', 'c', default_options: ['werror=false', 'warning_level=0'])

libunibreak_dep = declare_dependency(
  link_with: static_library(
    'unibreak',
    'src/eastasianwidthdef.c',
    'src/linebreak.c',
    'src/linebreakdata.c',
    'src/linebreakdef.c',
    'src/unibreakdef.c',
  ),
  include_directories: include_directories('src', is_system: true),
)
