asset_library = static_library(
  'asset',
  files(
    'cells.c',
    'config.c',
    'document.c',
    'image.c',
    'json.c',
    'lattice.c',
    'ldtk.c',
    'map_cells.c',
    'map_properties.c',
    'map_reader.c',
    'sheet.c',
    'tiled.c',
    'tiled_objects.c',
    'tiled_tilesets.c',
    'tilemap.c',
    'xml.c',
  ),
  dependencies: [base, cjson, expat, stb, zlib, zstd],
)
asset = declare_dependency(link_with: asset_library, dependencies: base)
