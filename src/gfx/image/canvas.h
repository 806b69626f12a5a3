// Images whose pixels change. They lie in the atlas like any other, and are drawn into on the CPU
// whatever the backend. A sprite shows what its canvas held when the sprite was pushed.
#pragma once

#include "gfx/image/images.h"
#include "render/queue.h"

enum { CANVAS_MAX_DEPTH = 32 };

void canvas_set_rasteriser(Images *images, Rasteriser rasteriser);

// A transparent image that the caller holds once, with no mipmaps. The functions below take this
// id, and not that of a region.
ImageId canvas_create(Images *images, Size size, uint16_t flags);

// Colours are premultiplied. Rectangles and points lie within the canvas.
void canvas_clear(Images *images, ImageId id, uint32_t color);
void canvas_set_pixel(Images *images, ImageId id, int x, int y, uint32_t color);
// `rgba` has four bytes for each pixel, not premultiplied.
void canvas_write(Images *images, ImageId id, Rect rect, const uint8_t *rgba);
// For any image, at a point of its `size`.
uint32_t canvas_pixel(Images *images, ImageId id, int x, int y);

// Gives the queue that draws into the canvas until the matching canvas_end, or NULL when
// CANVAS_MAX_DEPTH are open.
Queue *canvas_begin(Images *images, ImageId id, bool snap);
void canvas_end(Images *images);
