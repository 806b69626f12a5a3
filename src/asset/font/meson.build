asset_sources += files(
  'bitmap_font.c',
  'bitmap_font_file.c',
  'bmfont.c',
  'builtin_font.c',
  'font_atlas.c',
  'shaper.c',
  'typeface.c',
)
asset_needs += [harfbuzz]
