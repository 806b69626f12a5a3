asset_sources += files(
  'mp3.c',
  'sound.c',
)
asset_needs += [sndfile]
