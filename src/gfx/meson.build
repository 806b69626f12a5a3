gfx_library = static_library(
  'gfx',
  files(
    'context.c',
    'image/canvas.c',
    'image/images.c',
    'image/mipmaps.c',
    'image/reload.c',
    'image/subimage.c',
    'shape/boxes.c',
    'shape/coverage.c',
    'shape/masks.c',
    'shape/outline.c',
    'shape/shape_textures.c',
    'shape/shapes.c',
  ),
  dependencies: [base, asset, render],
)
gfx = declare_dependency(link_with: gfx_library, dependencies: base)
