cmocka = dependency('cmocka', required: get_option('tests'))
pixman = dependency('pixman-1', required: get_option('tests'), include_type: 'system')
if not cmocka.found() or not pixman.found()
  subdir_done()
endif

support_library = static_library(
  'support', 'support/random_scene.c', dependencies: [render, software],
)
support = declare_dependency(
  link_with: support_library,
  include_directories: include_directories('.'),
  dependencies: [cmocka, render, software],
)
unit_environment = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
}

subdir('unit')
subdir('software')
subdir('threads')
subdir('vulkan')
subdir('bench')
subdir('scenes')
subdir('cli')
subdir('fuzz')
