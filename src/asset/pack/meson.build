asset_sources += files(
  'pack.c',
)
asset_needs += [zlib]
