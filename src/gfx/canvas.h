// Canvases: the images of render targets.
#pragma once

#include "gfx/image/images.h"

// A transparent image that the caller holds once, with no mipmaps. The functions below take this
// id, and not that of a region.
ImageId canvas_create(Images *images, Size size, uint16_t flags);
RenderTarget *canvas_target(const Images *images, ImageId id);

// Rectangles and points lie within the canvas. `color` is premultiplied.
void canvas_set_pixel(Images *images, ImageId id, int x, int y, uint32_t color);
// `rgba` has four bytes for each pixel, not premultiplied.
void canvas_write(Images *images, ImageId id, Rect rect, const uint8_t *rgba);
// For any image, at a point of its `size`.
uint32_t canvas_pixel(Images *images, ImageId id, int x, int y);
