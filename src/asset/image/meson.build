asset_sources += files(
  'image.c',
  'png.c',
  'sheet.c',
)
asset_needs += [stb]
