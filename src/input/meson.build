input_library = static_library(
  'input',
  files('controls.c', 'input.c', 'recorder.c', 'replay.c'),
  dependencies: [base, platform],
)
input = declare_dependency(link_with: input_library, dependencies: base)
