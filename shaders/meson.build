glslang = find_program('glslangValidator')

# Each becomes a list of SPIR-V words, to be included as "shaders/NAME.inc".
spirv = []
foreach name : ['scale.frag', 'scale.vert', 'sprite.frag', 'sprite.vert']
  spirv += custom_target(
    input: name,
    output: name + '.inc',
    depend_files: files('constants.glsl', 'sprite.glsl'),
    depends: schema_files,
    command: [
      glslang, '--quiet', '--target-env', 'vulkan1.0', '-I' + meson.project_build_root(),
      '-x', '-o', '@OUTPUT@', '@INPUT@',
    ],
  )
endforeach
shaders = declare_dependency(sources: spirv, include_directories: include_directories('..'))
