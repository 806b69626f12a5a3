base_library = static_library(
  'base',
  files(
    'easing.c',
    'bidi.c',
    'error.c',
    'halt.c',
    'map.c',
    'memory.c',
    'nfc.c',
    'path.c',
    'pixels.c',
    'sort.c',
    'spelling.c',
    'text.c',
    'unicode.c',
    'utf8.c',
  ),
  include_directories: source_root,
  dependencies: [schema, icu, unibreak, utf8proc],
)
base = declare_dependency(
  link_with: base_library, include_directories: source_root, dependencies: [maths, schema],
)
