rig_needs = [support, platform, vulkan, vulkan_headers]
rig = declare_dependency(
  link_with: static_library('rig', 'rig.c', dependencies: rig_needs), dependencies: rig_needs,
)

foreach name : ['depth', 'failure', 'picture', 'target', 'texture']
  test(
    'vulkan_' + name,
    executable(name + '_test', name + '_test.c', dependencies: rig),
    protocol: 'tap',
    env: unit_environment,
    timeout: 180,
  )
endforeach

# Alone, since another test's window would cover this one's.
x11 = dependency('x11', required: get_option('tests'), include_type: 'system', disabler: true)
test(
  'vulkan_window',
  executable('window_test', 'window_test.c', dependencies: [rig, sdl, x11]),
  protocol: 'tap',
  env: unit_environment,
  timeout: 180,
  is_parallel: false,
)
