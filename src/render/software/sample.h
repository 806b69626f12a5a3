// Finds the texels of a sprite, as reference.c does. Part of the kernels.
//
// A sprite's part of a tile is a piece, and a piece is drawn in strips: columns one vector wide.
// Whatever depends only on x is then worked out once for a whole strip.
#pragma once

#include "render/software/kernels.h"
#include "render/software/px.h"

enum { FOLDED_PX = PX_LANES / 2 };

// From the cheapest way to fetch a vector to the dearest. A sprite has one of the first five.
typedef enum Sampler {
    SAMPLE_SOLID,   // the region is one texel
    SAMPLE_ALIGNED, // one texel to a pixel
    SAMPLE_SHIFTED, // one texel to a pixel across, but between two of them
    SAMPLE_UPRIGHT, // u depends on x alone, and v on y alone
    SAMPLE_TURNED,  // anything
    // A strip of an upright sprite whose texels lie within one vector of the row, or within two.
    SAMPLE_NEAR,
    SAMPLE_SPREAD,
} Sampler;

// Two texels along one axis, and the second one's share out of 256.
typedef struct Taps {
    Ints first, second, share;
} Taps;

// For each row of the tile, where an upright sprite reads. A vector may spill over the end.
typedef struct RowTaps {
    uint32_t upper[TILE_PX + PX_LANES], lower[TILE_PX + PX_LANES]; // offsets from `texels`
    uint32_t share[TILE_PX + PX_LANES], weight[TILE_PX + PX_LANES];
} RowTaps;

typedef struct TilePiece {
    const Sprite *sprite;
    const uint32_t *texels; // the corner of the region
    int stride_px;
    int left, top, right, bottom; // in the tile; right and bottom excluded
    int dx, dy;                   // from the sprite's box to the tile's corner
} TilePiece;

typedef struct Strip {
    Px lanes; // a mask of those that are in the piece
    // The gradients at row 0 of the tile. Lanes outside the piece repeat the nearest one inside,
    // and so add no reads.
    Px u, v;
    Taps columns;
    Wide weight;          // of columns.share
    ptrdiff_t base, step; // where whole vectors are loaded, and for an aligned sprite the next row
    uint64_t rows;        // those to draw
    int x;                // of lane 0, in the tile
} Strip;

// Exact inside the box. Outside it may wrap round, and comes right again on the way back in.
KERNEL uint32_t gradient_at(const Gradient *gradient, int dx, int dy) {
    return (uint32_t)gradient->start + (uint32_t)dx * gradient->step_x +
           (uint32_t)dy * gradient->step_y;
}

KERNEL Px gradient_across(const Gradient *gradient, Ints dx, int dy) {
    return gradient_at(gradient, 0, dy) + (Px)dx * (uint32_t)gradient->step_x;
}

KERNEL Px gradient_down(const Gradient *gradient, int dx, int dy) {
    return gradient_at(gradient, dx, dy) + (Px)px_lane_numbers() * (uint32_t)gradient->step_y;
}

// The top bit is set where `low` to `high` has a value in [0, limit).
KERNEL Ints gradient_meets(const Gradient *gradient, Px low, Px high) {
    return (Ints)(~high & (low - (uint32_t)gradient->limit));
}

// In 256ths of a texel from the centre of the first. For a number or a vector.
#define LINEAR_POSITION(Signed, value, shift)                                                      \
    (((Signed)((value) + (1u << ((shift)-9))) >> ((shift)-8)) - 128)

// A texel has at most 22 bits, so the quotient is off only at a whole multiple, and by one.
KERNEL Ints wrap(Ints texel, int size) {
    Floats quotient = __builtin_convertvector(texel, Floats) * (1.0f / (float)size);
    Ints rest = texel - __builtin_convertvector(quotient, Ints) * size;
    rest += (rest < 0) & size;
    return rest & (rest < size);
}

// Unless the region repeats, `second` may be just past its edge, but then it has no share.
KERNEL Taps taps_at(Px value, int shift, int size, bool linear, bool repeats) {
    if (!linear) {
        Ints texel = (Ints)value >> shift;
        texel = repeats ? wrap(texel, size) : px_clamp(texel, px_ints(0), px_ints(size - 1));
        return (Taps){texel, texel, px_ints(0)};
    }
    Ints position = LINEAR_POSITION(Ints, value, shift);
    if (repeats) {
        Ints texel = wrap(position >> 8, size);
        return (Taps){texel, (texel + 1) & (texel < size - 1), position & 255};
    }
    position = px_clamp(position, px_ints(0), px_ints((size - 1) << 8));
    return (Taps){position >> 8, (position >> 8) + 1, position & 255};
}

KERNEL Taps column_taps(const Sprite *sprite, Px u, bool linear) {
    return taps_at(u, sprite->u_shift, sprite->region_width, linear, sprite->flags & SPRITE_REPEAT);
}

KERNEL Taps row_taps(const Sprite *sprite, Px v, bool linear) {
    return taps_at(v, sprite->v_shift, sprite->region_height, linear,
                   sprite->flags & SPRITE_REPEAT);
}

KERNEL bool is_one_texel(const Sprite *sprite) {
    return sprite->region_width == 1 && sprite->region_height == 1;
}

KERNEL bool is_turned(const Sprite *sprite) {
    return sprite->flags & SPRITE_SLANTED || sprite->u.step_y || sprite->v.step_x;
}

// A gradient is a straight line, so what holds at both ends of the box holds all along it.
KERNEL Sampler sampler_of(const Sprite *sprite) {
    if (is_one_texel(sprite))
        return SAMPLE_SOLID;
    if (is_turned(sprite))
        return SAMPLE_TURNED;
    int across = sprite->right - sprite->left - 1, down = sprite->bottom - sprite->top - 1;
    int32_t u_end = (int32_t)gradient_at(&sprite->u, across, 0);
    if (sprite->flags & SPRITE_LINEAR) {
        int first = LINEAR_POSITION(int32_t, sprite->u.start, sprite->u_shift);
        int last = LINEAR_POSITION(int32_t, u_end, sprite->u_shift);
        bool shifted = last - first == across << 8 && first >= -256 &&
                       last >> 8 < sprite->region_width && !(sprite->flags & SPRITE_REPEAT);
        return shifted ? SAMPLE_SHIFTED : SAMPLE_UPRIGHT;
    }
    int left = sprite->u.start >> sprite->u_shift, right = u_end >> sprite->u_shift;
    int top = sprite->v.start >> sprite->v_shift;
    int bottom = (int32_t)gradient_at(&sprite->v, 0, down) >> sprite->v_shift;
    bool aligned = right - left == across && (bottom - top == down || top - bottom == down) &&
                   (left | top | bottom) >= 0 && right < sprite->region_width &&
                   MAX(top, bottom) < sprite->region_height;
    return aligned ? SAMPLE_ALIGNED : SAMPLE_UPRIGHT;
}

KERNEL void find_row_taps(const TilePiece *piece, RowTaps *rows, bool linear) {
    for (int y = piece->top; y < piece->bottom; y += PX_LANES) {
        Taps taps =
            row_taps(piece->sprite, gradient_down(&piece->sprite->v, 0, piece->dy + y), linear);
        px_store(rows->upper + y, (Px)taps.first * (uint32_t)piece->stride_px);
        if (linear) {
            px_store(rows->lower + y, (Px)taps.second * (uint32_t)piece->stride_px);
            px_store(rows->share + y, (Px)taps.share);
            px_store(rows->weight + y, (Px)px_weight(taps.share));
        }
    }
}

KERNEL Ints gradient_meets_rows(const Gradient *gradient, int first_dx, int last_dx, int dy) {
    bool rises = gradient->step_x > 0;
    return gradient_meets(gradient, gradient_down(gradient, rises ? first_dx : last_dx, dy),
                          gradient_down(gradient, rises ? last_dx : first_dx, dy));
}

// Leaves out most of the rows in which the strip at `x` misses a slanted sprite.
KERNEL uint64_t slanted_rows(const TilePiece *piece, int x, int width) {
    int first = piece->dx + MAX(x, piece->left);
    int last = piece->dx + MIN(x + width, piece->right) - 1;
    uint64_t rows = 0;
    for (int y = piece->top; y < piece->bottom; y += PX_LANES)
        rows |=
            (uint64_t)px_signs(gradient_meets_rows(&piece->sprite->u, first, last, piece->dy + y) &
                               gradient_meets_rows(&piece->sprite->v, first, last, piece->dy + y))
            << y;
    return rows;
}

KERNEL void prepare_aligned(const TilePiece *piece, Strip *strip) {
    const Sprite *sprite = piece->sprite;
    ptrdiff_t top = sprite->v.start >> sprite->v_shift;
    strip->step = sprite->v.step_y < 0 ? -piece->stride_px : piece->stride_px;
    strip->base = top * piece->stride_px + piece->dy * strip->step +
                  (sprite->u.start >> sprite->u_shift) + piece->dx + strip->x;
}

// At the region's edges, all the weight goes to the texel that is inside.
KERNEL void prepare_shifted(const TilePiece *piece, Strip *strip) {
    const Sprite *sprite = piece->sprite;
    int position = LINEAR_POSITION(int32_t, sprite->u.start, sprite->u_shift);
    int first = (position >> 8) + piece->dx + strip->x;
    Ints texel = px_lane_numbers() + first;
    Ints share = (position & 255) & (texel >= 0) & (texel < sprite->region_width - 1);
    strip->base = first;
    strip->weight = px_weight(share | ((texel < 0) & 256));
}

KERNEL Sampler prepare_upright(const TilePiece *piece, Strip *strip, bool linear) {
    Taps taps = column_taps(piece->sprite, strip->u, linear);
    int least = MIN(taps.first[0], taps.first[PX_LANES - 1]);
    Taps from_least = {taps.first - least, taps.second - least, taps.share};
    Ints bits = from_least.first | from_least.second;
    bool scattered = px_signs(bits | (2 * PX_LANES - 1 - bits));
    strip->weight = px_weight(taps.share);
    strip->base = least;
    strip->columns = scattered ? taps : from_least;
    return scattered ? SAMPLE_UPRIGHT : px_signs(PX_LANES - 1 - bits) ? SAMPLE_SPREAD : SAMPLE_NEAR;
}

KERNEL void place_lanes(const TilePiece *piece, Strip *strip, Ints x) {
    Ints inside = px_clamp(x, px_ints(piece->left), px_ints(piece->right - 1));
    strip->lanes = (Px)(x == inside);
    strip->u = gradient_across(&piece->sprite->u, inside + piece->dx, piece->dy);
    strip->v = gradient_across(&piece->sprite->v, inside + piece->dx, piece->dy);
}

// Fills in a strip that has `x` and `rows`, and returns the sampler to draw it with.
KERNEL Sampler prepare_strip(const TilePiece *piece, Strip *strip, Sampler sampler, bool linear) {
    place_lanes(piece, strip, px_lane_numbers() + strip->x);
    if (sampler == SAMPLE_ALIGNED)
        prepare_aligned(piece, strip);
    else if (sampler == SAMPLE_SHIFTED)
        prepare_shifted(piece, strip);
    return sampler == SAMPLE_UPRIGHT ? prepare_upright(piece, strip, linear) : sampler;
}

// A folded strip is half as wide, and the second half of each vector is in the next row.
KERNEL Ints second_half(void) {
    return px_lane_numbers() >= FOLDED_PX;
}

KERNEL void prepare_folded(const TilePiece *piece, Strip *strip) {
    place_lanes(piece, strip, (px_lane_numbers() & (FOLDED_PX - 1)) + strip->x);
    strip->u += (Px)(second_half() & piece->sprite->u.step_y);
    strip->v += (Px)(second_half() & piece->sprite->v.step_y);
}

KERNEL Px u_at_row(const TilePiece *piece, const Strip *strip, int y) {
    return strip->u + (uint32_t)y * piece->sprite->u.step_y;
}

KERNEL Px v_at_row(const TilePiece *piece, const Strip *strip, int y) {
    return strip->v + (uint32_t)y * piece->sprite->v.step_y;
}

// A mask of the pixels that a slanted sprite covers in row `y`.
KERNEL Px slanted_lanes(const TilePiece *piece, const Strip *strip, int y) {
    Px u = u_at_row(piece, strip, y), v = v_at_row(piece, strip, y);
    Ints inside = gradient_meets(&piece->sprite->u, u, u) & gradient_meets(&piece->sprite->v, v, v);
    return strip->lanes & (Px)(inside >> 31);
}

KERNEL Px mix_pixels(Px first, Px second, Wide weight) {
    return px_join(px_mix(px_split(first), px_split(second), weight));
}

// Down first, then across.
KERNEL Px mix_four(PxPair upper, PxPair lower, Wide down, Wide across) {
    return px_join(px_mix(px_mix(px_split(upper.first), px_split(lower.first), down),
                          px_mix(px_split(upper.second), px_split(lower.second), down), across));
}

KERNEL Px gather(const uint32_t *base, Ints index) {
    Offsets offsets = px_offsets(index);
    return px_gather(base, &offsets);
}

KERNEL PxPair gather_taps(const uint32_t *base, Ints row, Taps columns) {
    return (PxPair){gather(base, row + columns.first), gather(base, row + columns.second)};
}

// Where a region does not repeat, the four texels are a square, whose corner is at `index`.
KERNEL Px mix_square(const TilePiece *piece, const uint32_t *base, Ints index, Wide down,
                     Wide across) {
    Offsets corners = px_offsets(index);
    return mix_four(px_gather_pairs(base, &corners),
                    px_gather_pairs(base + piece->stride_px, &corners), down, across);
}

KERNEL Px sample_turned(const TilePiece *piece, const Strip *strip, int y, bool linear) {
    const Sprite *sprite = piece->sprite;
    Taps columns = column_taps(sprite, u_at_row(piece, strip, y), linear);
    Taps rows = row_taps(sprite, v_at_row(piece, strip, y), linear);
    Ints upper = rows.first * piece->stride_px;
    if (!linear)
        return gather(piece->texels, upper + columns.first);
    Wide down = px_weight(rows.share), across = px_weight(columns.share);
    if (!(sprite->flags & SPRITE_REPEAT))
        return mix_square(piece, piece->texels, upper + columns.first, down, across);
    return mix_four(gather_taps(piece->texels, upper, columns),
                    gather_taps(piece->texels, rows.second * piece->stride_px, columns), down,
                    across);
}

KERNEL Px sample_row(const Strip *strip, const uint32_t *row, Sampler sampler) {
    if (sampler == SAMPLE_UPRIGHT)
        return gather(row, strip->columns.first);
    row += strip->base;
    if (sampler == SAMPLE_NEAR)
        return px_pick(px_load(row), strip->columns.first);
    return px_pick_of_two(px_load(row), px_load(row + PX_LANES), strip->columns.first);
}

KERNEL Px sample_between_rows(const TilePiece *piece, const Strip *strip, const RowTaps *rows,
                              int y, Sampler sampler) {
    const uint32_t *upper = piece->texels + rows->upper[y], *lower = piece->texels + rows->lower[y];
    Wide down = (Wide)px_all(rows->weight[y]);
    Taps columns = strip->columns;
    if (sampler == SAMPLE_UPRIGHT && !(piece->sprite->flags & SPRITE_REPEAT))
        return mix_square(piece, upper, columns.first, down, strip->weight);
    if (sampler == SAMPLE_UPRIGHT)
        return mix_four(gather_taps(upper, px_ints(0), columns),
                        gather_taps(lower, px_ints(0), columns), down, strip->weight);
    upper += strip->base;
    lower += strip->base;
    if (sampler == SAMPLE_SHIFTED)
        return mix_four((PxPair){px_load(upper), px_load(upper + 1)},
                        (PxPair){px_load(lower), px_load(lower + 1)}, down, strip->weight);
    Px low = mix_pixels(px_load(upper), px_load(lower), down);
    if (sampler == SAMPLE_NEAR)
        return mix_pixels(px_pick(low, columns.first), px_pick(low, columns.second), strip->weight);
    Px high = mix_pixels(px_load(upper + PX_LANES), px_load(lower + PX_LANES), down);
    return mix_pixels(px_pick_of_two(low, high, columns.first),
                      px_pick_of_two(low, high, columns.second), strip->weight);
}

// Lanes that the sprite does not cover hold anything. Loads reach less than a vector beyond the
// texels that the region and its gutter have, which TEXTURE_SLACK_PX allows.
KERNEL Px sample(const TilePiece *piece, const Strip *strip, const RowTaps *rows, int y,
                 Sampler sampler, bool linear) {
    switch (sampler) {
    case SAMPLE_SOLID: return px_all(*piece->texels);
    case SAMPLE_ALIGNED: return px_load(piece->texels + (strip->base + y * strip->step));
    case SAMPLE_TURNED: return sample_turned(piece, strip, y, linear);
    default:
        return linear ? sample_between_rows(piece, strip, rows, y, sampler)
                      : sample_row(strip, piece->texels + rows->upper[y], sampler);
    }
}
