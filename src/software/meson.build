software_library = static_library(
  'software',
  files('reference.c'),
  dependencies: [base, draw, platform],
)
software = declare_dependency(link_with: software_library, dependencies: base)
