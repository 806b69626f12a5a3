// The arithmetic of src/render/software/reference.c, up to the blend. Coordinates are integers. Channels
// are floats that are rounded to whole numbers wherever the reference rounds, and are small enough
// for that to give the same bytes.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING in
#include "sprite.glsl"

layout(set = 0, binding = 0) uniform sampler2DArray tiles;
layout(location = 0) out vec4 color;

vec4 fetch(ivec2 in_region) {
    ivec2 texel = region.xy + in_region;
    // A float divides faster than an integer, and the half keeps it exact.
    ivec2 tile = ivec2((vec2(texel) + 0.5) / vec2(constants.tile_size));
    int layer = tile.y * constants.tile_columns + tile.x;
    return texelFetch(tiles, ivec3(texel - tile * constants.tile_size, layer), 0);
}

// The places in the region of `texel` (xy) and of the one after it along each axis (zw).
ivec4 address(ivec2 texel) {
    ivec2 size = region.zw, last = size - 1;
    if (!has(style.w, SPRITE_REPEAT))
        return clamp(ivec4(texel, texel + 1), ivec4(0), last.xyxy);
    // The remainder of a negative number is undefined, so those are mirrored there and back.
    ivec2 negative = texel >> 31;
    ivec2 first = (((texel ^ negative) % size) ^ negative) + (size & negative);
    return ivec4(first, (first + 1) * ivec2(notEqual(first, last)));
}

// Halves go up. No value here comes within 1/510 of a half without being one, and half of that
// keeps a float's error from taking a half down.
vec4 rounded(vec4 value) {
    return floor(value + (0.5 + 1.0 / 1024));
}

vec4 mixed(vec4 first, vec4 second, float share, float scale) {
    return rounded(first * (scale - share * scale) + second * (share * scale));
}

vec3 fetch_levels(ivec2 in_region) {
    return rounded(fetch(in_region) * 255).rgb;
}

// No product here has more than the 24 bits of a float.
vec4 coverage(ivec4 taps, vec2 share) {
    vec3 left = fetch_levels(taps.xy) * (256 - share.y) + fetch_levels(taps.xw) * share.y;
    vec3 right = fetch_levels(taps.zy) * (256 - share.y) + fetch_levels(taps.zw) * share.y;
    ivec3 field = ivec3(left * (256 - share.x) + right * share.x) >> 8;
    int median = max(min(field.r, field.g), min(max(field.r, field.g), field.b));
    int edge = int(style.z >> 16), gain = int(style.w >> 5);
    int rise = (median - edge) * (128 + (gain & 127)) >> (2 + (gain >> 7));
    return vec4(clamp(128 + rise, 0, 255) * (1.0 / 255));
}

vec4 sample_region(ivec2 gradients) {
    ivec2 shift = ivec2(style.z & 255, style.z >> 8 & 255);
    bool linear = has(style.w, SPRITE_LINEAR);
    // From the centre of the first texel, and ready to be cut to the nearest 256th.
    if (linear)
        gradients += (ivec2(1) << (shift - 9)) - (ivec2(1) << (shift - 1));
    ivec4 taps = address(gradients >> shift);
    if (has(style.w, SPRITE_DISTANCE))
        return coverage(taps, vec2(gradients >> (shift - 8) & 255));
    vec4 texel = fetch(taps.xy);
    if (linear) {
        vec2 share = vec2(gradients >> (shift - 8) & 255) * (1.0 / 256);
        vec4 left = mixed(texel, fetch(taps.xw), share.y, 255);
        vec4 right = mixed(fetch(taps.zy), fetch(taps.zw), share.y, 255);
        texel = mixed(left, right, share.x, 1) * (1.0 / 255);
    }
    return texel;
}

vec4 channels(uint word) {
    return vec4(uvec4(word) >> uvec4(16, 8, 0, 24) & 255);
}

vec4 shade(vec4 texel) {
    return rounded(texel * channels(style.x) + texel.a * channels(style.y)) * (1.0 / 255);
}

// As unsigned numbers, the negative ones are out of range too.
bool within(ivec2 values, ivec2 limits) {
    return all(lessThan(uvec2(values), uvec2(limits)));
}

void main() {
    ivec2 offset = ivec2(gl_FragCoord.xy) - box.xy;
    ivec2 gradients = start_limit.xy + offset.x * steps.xy + offset.y * steps.zw;
    if (has(style.w, SPRITE_SLANTED) && !(within(offset, box.zw) && within(gradients, start_limit.zw)))
        discard;
    color = shade(sample_region(gradients));
    if (OCCLUDING && color.a < 254.5 / 255)
        discard;
    if (LIMITS_COLOR)
        color = min(color, color.a);
}
