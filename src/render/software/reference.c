#include "render/software/reference.h"

// Two texels along one axis, and the second one's share out of 256.
typedef struct TapPair {
    int first, second;
    uint32_t weight;
} TapPair;

static int32_t gradient_at(const Gradient *gradient, int dx, int dy) {
    return (int32_t)(gradient->start + (int64_t)dx * gradient->step_x +
                     (int64_t)dy * gradient->step_y);
}

static int address(int texel, int size, bool repeats) {
    return repeats ? (texel % size + size) % size : CLAMP(texel, 0, size - 1);
}

static TapPair taps_at(int32_t value, int shift, int size, uint16_t flags) {
    bool repeats = flags & SPRITE_REPEAT;
    if (!(flags & SPRITE_LINEAR)) {
        int nearest = address(value >> shift, size, repeats);
        return (TapPair){nearest, nearest, 0};
    }
    // In 256ths of a texel from the centre of the first, rounded to nearest.
    int32_t position = ((value + (1 << (shift - 9))) >> (shift - 8)) - 128;
    return (TapPair){address(position >> 8, size, repeats),
                     address((position >> 8) + 1, size, repeats), position & 255};
}

static uint32_t channel(uint32_t pixel, int bit) {
    return pixel >> bit & 255;
}

static uint32_t mix(uint32_t first, uint32_t second, uint32_t weight) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit += 8)
        result |= (channel(first, bit) * (256 - weight) + channel(second, bit) * weight + 128) >>
                  8 << bit;
    return result;
}

// From 0 to DISTANCE_MAX.
static int32_t distance_in(const uint32_t *upper, const uint32_t *lower, TapPair x, TapPair y,
                           int bit) {
    uint32_t left =
        channel(upper[x.first], bit) * (256 - y.weight) + channel(lower[x.first], bit) * y.weight;
    uint32_t right =
        channel(upper[x.second], bit) * (256 - y.weight) + channel(lower[x.second], bit) * y.weight;
    return (int32_t)((left * (256 - x.weight) + right * x.weight) >> 8);
}

static uint32_t cover(const Sprite *sprite, int32_t red, int32_t green, int32_t blue) {
    int32_t median = MAX(MIN(red, green), MIN(MAX(red, green), blue));
    int32_t alpha = 128 + ((median - sprite->edge) * gain_factor(sprite) >> gain_shift(sprite));
    return (uint32_t)CLAMP(alpha, 0, 255) * 0x01010101;
}

// Mixes down first, then across.
static uint32_t sample(const Sprite *sprite, const Pixels *texture, int32_t u, int32_t v) {
    TapPair x = taps_at(u, sprite->u_shift, sprite->region_width, sprite->flags);
    TapPair y = taps_at(v, sprite->v_shift, sprite->region_height, sprite->flags);
    const uint32_t *upper = pixels_row(texture, sprite->region_y + y.first) + sprite->region_x;
    const uint32_t *lower = pixels_row(texture, sprite->region_y + y.second) + sprite->region_x;
    if (sprite->flags & SPRITE_DISTANCE)
        return cover(sprite, distance_in(upper, lower, x, y, 16),
                     distance_in(upper, lower, x, y, 8), distance_in(upper, lower, x, y, 0));
    return mix(mix(upper[x.first], lower[x.first], y.weight),
               mix(upper[x.second], lower[x.second], y.weight), x.weight);
}

static uint32_t shade(const Sprite *sprite, uint32_t texel) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit += 8)
        result |= divide_255(channel(texel, bit) * channel(sprite->tint, bit) +
                             channel(texel, 24) * channel(sprite->flash, bit))
                  << bit;
    return result;
}

static uint32_t blend(const Sprite *sprite, uint32_t source, uint32_t behind) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit += 8)
        result |= blend_channel(&BLEND_MODES[sprite->blend], channel(source, bit),
                                channel(source, 24), channel(behind, bit))
                  << bit;
    return result;
}

void reference_draw(const Pixels *target, const Sprite *sprite, const Pixels *texture) {
    for (int y = sprite->top; y < sprite->bottom; y++) {
        uint32_t *row = pixels_row(target, y);
        for (int x = sprite->left; x < sprite->right; x++) {
            int32_t u = gradient_at(&sprite->u, x - sprite->left, y - sprite->top);
            int32_t v = gradient_at(&sprite->v, x - sprite->left, y - sprite->top);
            bool inside = u >= 0 && u < sprite->u.limit && v >= 0 && v < sprite->v.limit;
            if (inside || !(sprite->flags & SPRITE_SLANTED))
                row[x] = blend(sprite, shade(sprite, sample(sprite, texture, u, v)), row[x]);
        }
    }
}
