// What both stages of the sprite pipeline share. VARYING is `out` or `in`.
#include "constants.glsl"

// Mirrors Feature in src/render/vulkan/pipelines.h.
const uint LINEAR = 1, REPEAT = 2, SLANTED = 4, MULTIPLY = 8, DISTANCE = 16;
const uint TINTED = 32, TILED = 64, STRETCHED = 128, OCCLUDING = 256, TESTED = 512;
const uint POINTS = 1024;

// Those that some sprite of the batch needs. The code for the others is compiled away.
layout(constant_id = 0) const uint FEATURES = 0;
layout(constant_id = 1) const int TILE_SHIFT = 0;

// Each pair is (u, v) or (x, y).
layout(location = 0) flat VARYING ivec4 start_limit;
layout(location = 1) flat VARYING ivec4 steps;  // for a pixel across, for a pixel down
layout(location = 2) flat VARYING ivec4 box;    // corner in the attachment, size
layout(location = 3) flat VARYING ivec4 region; // corner, size
layout(location = 4) flat VARYING uvec4 style;  // tint, flash, shifts and edge, flags and gain

bool batch_needs(uint feature) {
    return (FEATURES & feature) != 0;
}

bool has(uint flags, uint flag) {
    return (FEATURES & flags & flag) != 0;
}
