// The definition of Moth's pixels, one pixel at a time. The fast kernels give the same bytes, and
// the Vulkan shader does the same arithmetic up to the blend.
#pragma once

#include "render/frame.h"

// `target` is the whole frame, and `texture` the pixels of the sprite's texture.
void reference_draw(const Pixels *target, const Sprite *sprite, const Pixels *texture);
