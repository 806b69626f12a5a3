asset_sources += files(
  'cells.c',
  'ldtk.c',
  'map_cells.c',
  'map_properties.c',
  'map_reader.c',
  'tile_grid.c',
  'tiled.c',
  'tiled_objects.c',
  'tiled_tilesets.c',
  'tilemap.c',
)
asset_needs += [zlib, zstd]
