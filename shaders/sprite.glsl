// What both stages of the sprite pipeline share. VARYING is `out` or `in`.
#include "constants.glsl"
#include "schema/schema.glsl"

layout(constant_id = 0) const bool TESTED = false;       // against the depth buffer
layout(constant_id = 1) const bool OCCLUDING = false;    // draws only opaque pixels
layout(constant_id = 2) const bool LIMITS_COLOR = false; // see BlendMode

// Each pair is (u, v) or (x, y).
layout(location = 0) flat VARYING ivec4 start_limit;
layout(location = 1) flat VARYING ivec4 steps;  // for a pixel across, for a pixel down
layout(location = 2) flat VARYING ivec4 box;    // corner, size
layout(location = 3) flat VARYING ivec4 region; // corner, size
layout(location = 4) flat VARYING uvec4 style;  // tint, flash, shifts and edge, flags and gain

bool has(uint flags, uint flag) {
    return (flags & flag) != 0;
}
