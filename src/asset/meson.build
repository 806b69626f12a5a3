asset_library = static_library(
  'asset',
  files(
    'config.c',
    'image.c',
    'json.c',
    'sheet.c',
    'xml.c',
  ),
  dependencies: [base, cjson, expat, stb],
)
asset = declare_dependency(link_with: asset_library, dependencies: base)
