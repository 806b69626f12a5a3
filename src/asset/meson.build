asset_library = static_library(
  'asset',
  files(
    'config.c',
    'image.c',
    'json.c',
  ),
  dependencies: [base, cjson, stb],
)
asset = declare_dependency(link_with: asset_library, dependencies: base)
