source_root = include_directories('.')

subdir('base')
subdir('platform')
subdir('draw')
subdir('software')
subdir('vulkan')
