// Turns a distance field into coverage, as reference.c does. Part of the kernels.
#pragma once

#include "render/software/sample.h"

// The four texels around each pixel, and the shares of the lower and the second ones.
typedef struct Square {
    PxPair upper, lower;
    Ints down, across;
} Square;

KERNEL PxPair pick_taps(const uint32_t *row, Taps columns, Sampler sampler) {
    Px low = px_load(row);
    if (sampler == SAMPLE_NEAR)
        return (PxPair){px_pick(low, columns.first), px_pick(low, columns.second)};
    Px high = px_load(row + PX_LANES);
    return (PxPair){px_pick_of_two(low, high, columns.first),
                    px_pick_of_two(low, high, columns.second)};
}

KERNEL Square square_at(const TilePiece *piece, const Strip *strip, const RowTaps *rows, int y,
                        Sampler sampler) {
    if (sampler == SAMPLE_NEAR || sampler == SAMPLE_SPREAD) {
        const uint32_t *base = piece->texels + strip->base;
        return (Square){pick_taps(base + rows->upper[y], strip->columns, sampler),
                        pick_taps(base + rows->lower[y], strip->columns, sampler),
                        px_ints((int32_t)rows->share[y]), strip->columns.share};
    }
    Taps across = column_taps(piece->sprite, u_at_row(piece, strip, y), true);
    Taps down = row_taps(piece->sprite, v_at_row(piece, strip, y), true);
    Ints upper = down.first * piece->stride_px;
    if (piece->sprite->flags & SPRITE_REPEAT)
        return (Square){gather_taps(piece->texels, upper, across),
                        gather_taps(piece->texels, down.second * piece->stride_px, across),
                        down.share, across.share};
    Offsets corners = px_offsets(upper + across.first);
    return (Square){px_gather_pairs(piece->texels, &corners),
                    px_gather_pairs(piece->texels + piece->stride_px, &corners), down.share,
                    across.share};
}

// Keeps all 16 bits of each channel.
KERNEL Channels mix_finely(Px first, Px second, Wide share) {
    Channels a = px_split(first), b = px_split(second);
    return (Channels){(a.red_blue << 8) + (b.red_blue - a.red_blue) * share,
                      (a.alpha_green << 8) + (b.alpha_green - a.alpha_green) * share};
}

KERNEL Ints mix_across(Px first, Px second, Ints share) {
    return (Ints)first + ((Ints)(second - first) * share >> 8);
}

KERNEL Ints median(Ints a, Ints b, Ints c) {
    Ints least = px_clamp(a, px_ints(0), b);
    return px_clamp(c, least, a + b - least);
}

KERNEL Px sample_distance(const TilePiece *piece, const Strip *strip, const RowTaps *rows, int y,
                          Sampler sampler) {
    const Sprite *sprite = piece->sprite;
    Square square = square_at(piece, strip, rows, y, sampler);
    Wide down = (Wide)(square.down | square.down << 16);
    Channels left = mix_finely(square.upper.first, square.lower.first, down);
    Channels right = mix_finely(square.upper.second, square.lower.second, down);
    Ints distance = median(
        mix_across((Px)left.red_blue >> 16, (Px)right.red_blue >> 16, square.across),
        mix_across((Px)left.alpha_green & 0xffff, (Px)right.alpha_green & 0xffff, square.across),
        mix_across((Px)left.red_blue & 0xffff, (Px)right.red_blue & 0xffff, square.across));
    Ints rise = (distance - sprite->edge) * gain_factor(sprite) >> gain_shift(sprite);
    Px coverage = (Px)px_clamp(rise + 128, px_ints(0), px_ints(255));
    coverage |= coverage << 8;
    return coverage | coverage << 16;
}
