asset_sources += files(
  'aseprite.c',
  'aseprite_blend.c',
  'aseprite_export.c',
  'aseprite_flatten.c',
  'bmp.c',
  'exif.c',
  'image.c',
  'png.c',
  'sheet.c',
  'sheet_file.c',
)
asset_needs += [stb, zlib]
