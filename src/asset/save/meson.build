asset_sources += files(
  'save.c',
)
