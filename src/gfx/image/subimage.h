// Images that are more than a rectangle of texels: trimmed, turned, or cut in nine.
#pragma once

#include "gfx/image/images.h"

// `rect` is in the picture as the game sees it, and may reach outside it.
Image subimage_of(const Image *image, Rect rect);
// The same as an image that the caller holds once.
ImageId subimage_create(Images *images, ImageId whole, Rect rect);
// Makes a newly cut image a frame. `source` is where its texels start in the frame, and the size of
// the frame. `rotated` texels lie a quarter turn clockwise.
void subimage_untrim(Image *image, Rect source, bool rotated);

static inline bool image_has_borders(const Image *image) {
    const Borders *borders = &image->borders;
    return borders->left | borders->top | borders->right | borders->bottom;
}
