asset_sources += files(
  'pack.c',
  'zip.c',
)
asset_needs += [zlib]
