// The integer arithmetic of src/software/reference.c, up to the blend. Texels stay 0xAARRGGBB words.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING in
#include "sprite.glsl"

layout(set = 0, binding = 0) uniform usampler2DArray tiles;
layout(location = 0) out vec4 color;

uint fetch(int x, int y) {
    ivec2 texel = region.xy + ivec2(x, y);
    if (!batch_needs(TILED))
        return texelFetch(tiles, ivec3(texel, 0), 0).r;
    ivec2 tile = texel >> TILE_SHIFT;
    int layer = tile.y * constants.tile_columns + tile.x;
    return texelFetch(tiles, ivec3(texel - (tile << TILE_SHIFT), layer), 0).r;
}

// The places in the region of `texel` (xy) and of the one after it along each axis (zw).
ivec4 address(ivec2 texel) {
    ivec2 last = region.zw - 1;
    if (!has(style.w, REPEAT))
        return clamp(ivec4(texel, texel + 1), ivec4(0), last.xyxy);
    // The remainder of a negative number is undefined, so those are mirrored there and back.
    ivec2 negative = texel >> 31;
    ivec2 first = (((texel ^ negative) % region.zw) ^ negative) + (region.zw & negative);
    return ivec4(first, (first + 1) * ivec2(notEqual(first, last)));
}

// Two channels at a time: neither sum can reach into the other's 16 bits.
uint mix_texels(uint first, uint second, uint weight) {
    const uint EVEN = 0x00ff00ff, HALF = 0x00800080;
    uint even = (first & EVEN) * (256 - weight) + (second & EVEN) * weight + HALF;
    uint odd = (first >> 8 & EVEN) * (256 - weight) + (second >> 8 & EVEN) * weight + HALF;
    return (even >> 8 & EVEN) | (odd & ~EVEN);
}

uint sample_region(ivec2 ramps) {
    ivec2 shift = ivec2(style.z & 255, style.z >> 8);
    bool linear = has(style.w, LINEAR);
    ivec2 position = ((ramps + (ivec2(1) << (shift - 9))) >> (shift - 8)) - 128;
    ivec4 taps = address(linear ? position >> 8 : ramps >> shift);
    uint texel = fetch(taps.x, taps.y);
    if (!linear)
        return texel;
    uvec2 weight = position & 255;
    return mix_texels(mix_texels(texel, fetch(taps.x, taps.w), weight.y),
                      mix_texels(fetch(taps.z, taps.y), fetch(taps.z, taps.w), weight.y), weight.x);
}

ivec4 channels(uint pixel) {
    return ivec4(uvec4(pixel) >> uvec4(16, 8, 0, 24) & 255);
}

ivec4 shade(ivec4 texel) {
    if (!batch_needs(TINTED))
        return texel;
    return ((texel * channels(style.x) + texel.a * channels(style.y) + 128) * 257) >> 16;
}

// As unsigned numbers, the negative ones are out of range too.
bool within(ivec2 values, ivec2 limits) {
    return all(lessThan(uvec2(values), uvec2(limits)));
}

void main() {
    ivec2 offset = ivec2(gl_FragCoord.xy) - box.xy;
    ivec2 ramps = start_limit.xy + offset.x * steps.xy + offset.y * steps.zw;
    if (has(style.w, SLANTED) && !(within(offset, box.zw) && within(ramps, start_limit.zw)))
        discard;
    color = vec4(shade(channels(sample_region(ramps)))) * (1.0 / 255);
}
