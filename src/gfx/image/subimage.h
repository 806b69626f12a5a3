// Images that are more than a rectangle of texels: trimmed, turned, or cut in nine.
#pragma once

#include "gfx/context.h"

// Like images_cut, but `rect` is in the picture as the game sees it, and may reach outside it.
ImageId subimage_create(Images *images, ImageId whole, Rect rect);
// Makes a newly cut image a frame. `source` is where its texels start in the frame, and the size of
// the frame. `rotated` texels lie a quarter turn clockwise.
void subimage_untrim(Image *image, Rect source, bool rotated);

static inline bool image_has_borders(const Image *image) {
    const Borders *borders = &image->borders;
    return borders->left | borders->top | borders->right | borders->bottom;
}

// Fills the rectangle with a nine-slice. The borders shrink together where they do not fit.
void draw_nine_slice(const DrawContext *ctx, const Image *image, Bounds rectangle, Paint paint);
