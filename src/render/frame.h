// One frame as plain data: all that a backend is given.
//
// Everything that could round differently on a GPU is settled before this point. A sprite is a
// box of whole pixels and two integer gradients over it, so both backends find the same pixels and
// the same texels by the same integer arithmetic. render/software/reference.c spells that
// arithmetic out.
#pragma once

#include "base/pixels.h"

enum {
    FRAME_MAX_SIZE = 16384, // pixels along either side
    GRADIENT_MIN_SHIFT = 9,
    GRADIENT_MAX_SHIFT = 28,
    DISTANCE_MAX = 255 << 8, // of a filtered distance field
};

// A texture coordinate, in texels from the corner of the region, times 2^shift. At the pixel dx
// to the right of and dy below the box's first it is `start + dx * step_x + dy * step_y`, which
// lies within +-2^30 all over the box, as does each step.
typedef struct Gradient {
    int32_t start, step_x, step_y;
    int32_t limit; // see SPRITE_SLANTED
} Gradient;

typedef enum SpriteFlag {
    SPRITE_LINEAR = 1 << 0,   // mix four texels, instead of taking the nearest
    SPRITE_REPEAT = 1 << 1,   // the region tiles, instead of stopping at its edge texels
    SPRITE_SLANTED = 1 << 2,  // covers only the pixels where both gradients are in [0, limit);
                              // other sprites, quarter turns among them, cover their whole box
    SPRITE_MULTIPLY = 1 << 3, // darkens what is behind it, instead of lying over it
    SPRITE_DISTANCE = 1 << 4, // the texels are a distance field; comes with SPRITE_LINEAR
} SpriteFlag;

// Also the layout of one Vulkan instance.
typedef struct Sprite {
    Gradient u, v;
    uint16_t left, top, right, bottom; // not empty, inside the frame; right and bottom excluded
    uint16_t region_x, region_y, region_width, region_height; // texels of the texture
    // A texel t becomes (t * tint + t.alpha * flash) / 255. In each channel tint + flash <= 255,
    // and the alpha of `flash` is 0. An additive sprite has a tint with alpha 0.
    uint32_t tint, flash;
    uint8_t u_shift, v_shift;
    // With SPRITE_DISTANCE, the median d of the filtered red, green and blue becomes a white texel
    // of alpha 128 + ((d - edge) * gain_factor >> gain_shift).
    uint16_t flags : 5, gain : 11;
    uint16_t edge;
    uint16_t texture; // a Texture's id
} Sprite;

// `gain` is a small floating-point number: four bits of shift above seven of factor.
static inline int gain_factor(const Sprite *sprite) {
    return 128 + (sprite->gain & 127);
}

static inline int gain_shift(const Sprite *sprite) {
    return 2 + (sprite->gain >> 7);
}

// Consecutive sprites that share a texture and SPRITE_MULTIPLY: one draw call.
typedef struct Batch {
    uint32_t first, count;
    uint32_t texture;
    bool multiply;
} Batch;

typedef struct Frame {
    Size size;
    uint32_t background;   // opaque, unless the frame is a canvas's
    const Sprite *sprites; // back to front
    size_t sprite_count;
    const Batch *batches; // cover all the sprites, in order
    size_t batch_count;
} Frame;
