// Puts a quad over every pixel that a sprite may cover. The fragment stage decides which it does.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING out
#include "sprite.glsl"

// A Sprite of src/render/frame.h, four words at a time.
layout(location = 0) in ivec4 gradient_u;
layout(location = 1) in ivec4 gradient_v;
layout(location = 2) in ivec4 rectangles;
layout(location = 3) in ivec4 paint;

// Covers a rasteriser with only 4 sub-pixel bits, and the rounding of the floats below.
const float MARGIN_PX = 0.25;
// The sine of the sharpest corner for which that rounding is small enough.
const float SHARPEST_CORNER = 0.125;

ivec2 halves(int word) {
    return ivec2(word, word >> 16) & 0xffff;
}

// How far from its start a gradient is over the covered pixels, with the margin: least, greatest.
vec2 covered_range(ivec4 gradient, vec2 size) {
    vec2 slope = vec2(gradient.yz);
    vec2 falls = min(slope * (size - 1), 0), rises = max(slope * (size - 1), 0);
    float least = max(falls.x + falls.y, float(-gradient.x));
    float greatest = min(rises.x + rises.y, float(gradient.w - 1 - gradient.x));
    float margin = MARGIN_PX * length(slope);
    return vec2(least - margin, max(least, greatest) + margin);
}

// A corner of the parallelogram in which both gradients are in range, or of the box if that is smaller.
vec2 slanted_corner(vec2 corner, vec2 size) {
    vec2 slope_u = vec2(gradient_u.yz), slope_v = vec2(gradient_v.yz);
    vec2 range_u = covered_range(gradient_u, size), range_v = covered_range(gradient_v, size);
    float turn = slope_u.x * slope_v.y - slope_u.y * slope_v.x;
    bool precise_enough = abs(turn) > SHARPEST_CORNER * length(slope_u) * length(slope_v);
    bool smaller = (range_u.y - range_u.x) * (range_v.y - range_v.x) < abs(turn) * size.x * size.y;
    if (!precise_enough || !smaller)
        return corner * size;
    float u = corner.x == 0 ? range_u.x : range_u.y, v = corner.y == 0 ? range_v.x : range_v.y;
    return 0.5 + vec2(u * slope_v.y - v * slope_u.y, v * slope_u.x - u * slope_v.x) / turn;
}

void main() {
    ivec2 first = halves(rectangles.x), size = halves(rectangles.y) - first;
    ivec2 shifts_flags = halves(paint.z);
    start_limit = ivec4(gradient_u.x, gradient_v.x, gradient_u.w, gradient_v.w);
    steps = ivec4(gradient_u.y, gradient_v.y, gradient_u.z, gradient_v.z);
    box = ivec4(first, size);
    region = ivec4(halves(rectangles.z), halves(rectangles.w));
    style = uvec4(paint.x, paint.y & 0xffffff, shifts_flags.x | paint.w << 16, shifts_flags.y);

    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 offset = has(shifts_flags.y, SPRITE_SLANTED) ? slanted_corner(corner, size) : corner * size;
    // With the quarter, a device finds the same 16 bits whether it rounds or truncates.
    float depth = TESTED ? (halves(paint.w).y + 0.25) / 65535 : 0;
    gl_Position = vec4((first + offset) * constants.scale - 1, depth, 1);
}
