rig_dependencies = [support, platform, vulkan, vulkan_headers]
rig_library = static_library('rig', 'rig.c', dependencies: rig_dependencies)

foreach name : ['picture']
  test(
    'vulkan_' + name,
    executable(name + '_test', name + '_test.c', link_with: rig_library, dependencies: rig_dependencies),
    protocol: 'tap',
    env: unit_environment,
    timeout: 180,
  )
endforeach
