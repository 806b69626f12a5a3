// Shades the texels of one sprite and puts them into a tile. Part of the kernels.
#pragma once

#include <assert.h>

#include "render/software/distance.h"

enum {
    STRIPS = TILE_PX / PX_LANES,
    TILE_VECTORS = STRIPS * TILE_PX,
    TILE_STRIDE_PX = TILE_PX + PX_LANES, // a strip may hang over the right edge
    MAX_DEFERRED = 32 * TILE_VECTORS,
    PLACE_BLEND_SHIFT = 13,
};

static_assert(PX_LANES <= TEXTURE_SLACK_PX, "loads stay within the slack");
static_assert(TILE_STRIDE_PX * TILE_PX <= 1 << PLACE_BLEND_SHIFT &&
                  BLEND_COUNT <= 1 << (16 - PLACE_BLEND_SHIFT),
              "a place holds an index and a blend");

typedef enum Order {
    BACK_TO_FRONT, // into the pixels
    FRONT_TO_BACK, // setting aside the vectors that show
} Order;

typedef struct Workspace {
    // A fold may hang a row below.
    _Alignas(CACHE_LINE_BYTES) uint32_t pixels[TILE_STRIDE_PX * (TILE_PX + 1)];
    RowTaps row_taps;

    // A pixel is open until something opaque lies over it.
    uint16_t open_lanes[STRIPS][TILE_PX];
    uint64_t open_rows[STRIPS]; // those with an open lane
    size_t deferred_count;
    size_t closing_count;              // the deferred vectors that closed a pixel
    uint16_t places[MAX_DEFERRED + 1]; // each an index of `pixels`, below a Blend
    Px deferred[MAX_DEFERRED + 1];     // the nearest first
} Workspace;

// How much of a sprite's paint there is to apply.
typedef enum Shading { SHADING_PLAIN, SHADING_TINTED, SHADING_ADDED, SHADING_ANY } Shading;

typedef struct Shader {
    Channels tint, flash;
    Shading shading;
    Blend blend;
} Shader;

KERNEL Shader shader_of(const Sprite *sprite) {
    Shading shading = sprite->blend != BLEND_ALPHA || sprite->flash ? SHADING_ANY
                      : sprite->tint == UINT32_MAX                  ? SHADING_PLAIN
                      : sprite->tint >> 24 == 0                     ? SHADING_ADDED
                                                                    : SHADING_TINTED;
    return (Shader){px_split(px_all(sprite->tint)), px_split(px_all(sprite->flash)), shading,
                    sprite->blend};
}

KERNEL Px shade(const Shader *shader, Px texels, Shading shading) {
    return shading == SHADING_PLAIN ? texels
           : shading != SHADING_ANY ? px_tint(texels, shader->tint)
                                    : px_tint_and_flash(texels, shader->tint, shader->flash);
}

KERNEL void blend_into(uint32_t *pixels, Px source, Blend blend) {
    px_store(pixels, px_blend(source, px_load_once(pixels), blend));
}

// The rows from `top` up to, but not including, `bottom`, of which there is at least one.
KERNEL uint64_t row_set(int top, int bottom) {
    return UINT64_MAX >> (TILE_PX - (bottom - top)) << top;
}

// Keeps the vector if any of it shows. Its hidden lanes stay as they are, since what hides them
// is blended later. Which vectors show is too irregular to branch on.
KERNEL void defer(Workspace *space, int x, int y, Px source, Blend blend) {
    unsigned strip = (unsigned)x / PX_LANES;
    uint32_t open = space->open_lanes[strip][y];
    uint32_t closed = blend != BLEND_ALPHA ? 0 : open & px_opaque_lanes(source);
    space->deferred[space->deferred_count] = source;
    space->places[space->deferred_count] = y * TILE_STRIDE_PX + x + (blend << PLACE_BLEND_SHIFT);
    space->deferred_count += (open & ~px_empty_lanes(source)) != 0;
    space->closing_count += closed != 0;
    space->open_lanes[strip][y] = open ^ closed;
    space->open_rows[strip] ^= (uint64_t)(open == closed) << y;
}

// The constants that select one inner loop.
typedef struct Loop {
    Order order;
    Sampler sampler;
    bool linear, distance;
} Loop;

KERNEL bool may_be_slanted(const TilePiece *piece, Sampler sampler) {
    return (sampler == SAMPLE_SOLID || sampler == SAMPLE_TURNED) &&
           piece->sprite->flags & SPRITE_SLANTED;
}

KERNEL void paint_rows(Workspace *space, const TilePiece *piece, const Strip *strip,
                       const Shader *shader, Loop loop, Shading shading) {
    Blend blend = shading == SHADING_ANY ? shader->blend : BLEND_ALPHA;
    for (uint64_t rows = strip->rows; rows; rows &= rows - 1) {
        int y = __builtin_ctzll(rows);
        Px lanes =
            may_be_slanted(piece, loop.sampler) ? slanted_lanes(piece, strip, y) : strip->lanes;
        if (loop.order == FRONT_TO_BACK && loop.sampler == SAMPLE_TURNED &&
            !(px_signs((Ints)lanes) & space->open_lanes[strip->x / PX_LANES][y]))
            continue;
        Px texels = loop.distance
                        ? sample_distance(piece, strip, &space->row_taps, y, loop.sampler)
                        : sample(piece, strip, &space->row_taps, y, loop.sampler, loop.linear);
        Px source = shade(shader, texels, shading) & lanes;
        uint32_t *pixels = space->pixels + y * TILE_STRIDE_PX + strip->x;
        if (loop.order == FRONT_TO_BACK)
            defer(space, strip->x, y, source, blend);
        else if (shading == SHADING_ADDED)
            px_store(pixels, px_add(source, px_load(pixels)));
        else
            blend_into(pixels, source, blend);
    }
}

// A loop for each style pays only where fetching is cheap.
KERNEL void paint_strip(Workspace *space, const TilePiece *piece, const Strip *strip,
                        const Shader *shader, Loop loop) {
    bool cheap = loop.sampler == SAMPLE_SOLID || loop.sampler == SAMPLE_ALIGNED;
    if (cheap && shader->shading == SHADING_PLAIN)
        paint_rows(space, piece, strip, shader, loop, SHADING_PLAIN);
    else if (cheap && shader->shading == SHADING_TINTED)
        paint_rows(space, piece, strip, shader, loop, SHADING_TINTED);
    else
        paint_rows(space, piece, strip, shader, loop, shader->shading);
}

// Deferred strips keep to the tile's grid. Blended ones start at the piece, and so are fewer.
KERNEL void paint_strips(Workspace *space, const TilePiece *piece, Loop loop) {
    Shader shader = shader_of(piece->sprite);
    if (loop.sampler == SAMPLE_UPRIGHT || loop.sampler == SAMPLE_SHIFTED)
        find_row_taps(piece, &space->row_taps, loop.linear);
    int start = loop.order == FRONT_TO_BACK ? piece->left & -PX_LANES : piece->left;
    for (int x = start; x < piece->right; x += PX_LANES) {
        Strip strip = {.x = x, .rows = row_set(piece->top, piece->bottom)};
        if (loop.order == FRONT_TO_BACK && !(strip.rows &= space->open_rows[x / PX_LANES]))
            continue;
        if (may_be_slanted(piece, loop.sampler))
            strip.rows &= slanted_rows(piece, x, PX_LANES);
        Sampler sampler = prepare_strip(piece, &strip, loop.sampler, loop.linear);
        if (sampler == SAMPLE_NEAR)
            paint_strip(space, piece, &strip, &shader,
                        (Loop){loop.order, SAMPLE_NEAR, loop.linear, loop.distance});
        else if (sampler == SAMPLE_SPREAD)
            paint_strip(space, piece, &strip, &shader,
                        (Loop){loop.order, SAMPLE_SPREAD, loop.linear, loop.distance});
        else
            paint_strip(space, piece, &strip, &shader, loop);
    }
}

// What a folded strip shows in a pair of rows.
typedef struct Fold {
    Px texels;
    int y;
} Fold;

KERNEL int sample_folds(const TilePiece *piece, int x, Loop loop, Fold *folds) {
    Strip strip = {.x = x};
    prepare_folded(piece, &strip);
    uint64_t rows = row_set(piece->top, piece->bottom) & slanted_rows(piece, x, FOLDED_PX);
    if (!rows)
        return 0;
    int count = 0, bottom = TILE_PX - __builtin_clzll(rows);
    for (int y = __builtin_ctzll(rows); y < bottom; y += 2) {
        Px texels = loop.distance ? sample_distance(piece, &strip, NULL, y, SAMPLE_TURNED)
                                  : sample_turned(piece, &strip, y, loop.linear);
        folds[count++] = (Fold){texels & slanted_lanes(piece, &strip, y), y};
    }
    if (folds[count - 1].y + 1 == bottom)
        folds[count - 1].texels &= ~(Px)second_half();
    return count;
}

// Gathering is dear, and narrower strips waste fewer lanes beside a slanted or small sprite. Two
// short loops let the processor work on more rows at once than one long one would.
KERNEL void blend_folded(Workspace *space, const TilePiece *piece, Loop loop) {
    Shader shader = shader_of(piece->sprite);
    Fold folds[TILE_PX / 2];
    for (int x = piece->left; x < piece->right; x += FOLDED_PX) {
        int count = sample_folds(piece, x, loop, folds);
        for (int i = 0; i < count; i++) {
            uint32_t *upper = space->pixels + folds[i].y * TILE_STRIDE_PX + x;
            uint32_t *lower = upper + TILE_STRIDE_PX;
            Px source = shade(&shader, folds[i].texels, shader.shading);
            Px behind = px_load_halves(upper, lower);
            px_store_halves(upper, lower, px_blend(source, behind, shader.blend));
        }
    }
}

// No store can reach the copies, so the inner loops keep their fields in registers.
KERNEL void paint_with(Workspace *space, const TilePiece *piece, Order order, Sampler sampler,
                       bool linear, bool distance) {
    Sprite sprite = *piece->sprite;
    TilePiece copy = *piece;
    copy.sprite = &sprite;
    bool folds = sampler == SAMPLE_TURNED && PX_LANES > 4 &&
                 (sprite.flags & (SPRITE_SLANTED | SPRITE_REPEAT)) == SPRITE_SLANTED;
    if (order == BACK_TO_FRONT && folds)
        blend_folded(space, &copy, (Loop){BACK_TO_FRONT, sampler, linear, distance});
    else if (order == BACK_TO_FRONT)
        paint_strips(space, &copy, (Loop){BACK_TO_FRONT, sampler, linear, distance});
    else
        paint_strips(space, &copy, (Loop){FRONT_TO_BACK, sampler, linear, distance});
}

// Separate functions each get the registers to themselves, and compile far sooner than one.
#define DEFINE_PAINT(name, sampler, linear, distance)                                              \
    __attribute__((noinline)) static void name(Workspace *space, const TilePiece *piece,           \
                                               Order order) {                                      \
        paint_with(space, piece, order, sampler, linear, distance);                                \
    }

DEFINE_PAINT(paint_solid, SAMPLE_SOLID, false, false)
DEFINE_PAINT(paint_aligned, SAMPLE_ALIGNED, false, false)
DEFINE_PAINT(paint_shifted, SAMPLE_SHIFTED, true, false)
DEFINE_PAINT(paint_upright, SAMPLE_UPRIGHT, false, false)
DEFINE_PAINT(paint_upright_linear, SAMPLE_UPRIGHT, true, false)
DEFINE_PAINT(paint_turned, SAMPLE_TURNED, false, false)
DEFINE_PAINT(paint_turned_linear, SAMPLE_TURNED, true, false)
DEFINE_PAINT(paint_upright_distance, SAMPLE_UPRIGHT, true, true)
DEFINE_PAINT(paint_turned_distance, SAMPLE_TURNED, true, true)

KERNEL void paint_piece(Workspace *space, const TilePiece *piece, Order order) {
    bool linear = piece->sprite->flags & SPRITE_LINEAR;
    if (piece->sprite->flags & SPRITE_DISTANCE) {
        (is_turned(piece->sprite) ? paint_turned_distance : paint_upright_distance)(space, piece,
                                                                                    order);
        return;
    }
    switch (sampler_of(piece->sprite)) {
    case SAMPLE_SOLID: paint_solid(space, piece, order); break;
    case SAMPLE_ALIGNED: paint_aligned(space, piece, order); break;
    case SAMPLE_SHIFTED: paint_shifted(space, piece, order); break;
    case SAMPLE_UPRIGHT:
        (linear ? paint_upright_linear : paint_upright)(space, piece, order);
        break;
    default: (linear ? paint_turned_linear : paint_turned)(space, piece, order); break;
    }
}
