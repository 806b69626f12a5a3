// A quad worked out as far as it can be without its position. Instantiating a sprite from it takes
// a few additions, so sprites that differ only in where they are share one.
#pragma once

#include "render/frame.h"

// A pixel is sampled slightly to the right of and below its centre. That gives ties to the left and
// top edges, and keeps round positions away from the point where a rounding error would matter.
// The two differ so that diagonal edges have no ties either.
#define SAMPLE_BIAS_X (1.0 / 4096)
#define SAMPLE_BIAS_Y (1.0 / 6144)

// An x and a y, or a u and a v, which the processor works on at once.
typedef double Pair __attribute__((vector_size(16), aligned(8)));
typedef uint64_t PairBits __attribute__((vector_size(16)));
typedef int32_t WholePair __attribute__((vector_size(8)));

// Adding it rounds a number to the nearest whole one, which is then the low bits of the sum.
#define ROUNDER 0x1.8p52

typedef struct SpriteTemplate {
    Sprite model; // lacks its box and the starts of its gradients
    // Added to the position, these round to the first pixel of the box and the one past its last.
    Pair first, end;
    // The starts of u and v, from where the first pixel is against the position.
    Pair per_x, per_y, constant;
    bool whole_steps; // and the linear filter, which a position may make needless
} SpriteTemplate;

// The form that `first` and `end` have. An edge right on the tested point stays before it.
static inline Pair template_edge(double x, double y) {
    return (Pair){x - (SAMPLE_BIAS_X + 0x1p-30), y - (SAMPLE_BIAS_Y + 0x1p-30)};
}

// NaN gives `low`.
static inline Pair pair_clamp(Pair pair, Pair low, Pair high) {
#ifdef __SSE2__
    return __builtin_ia32_minpd(__builtin_ia32_maxpd(pair, low), high);
#else
    return (Pair){CLAMP(pair[0], low[0], high[0]), CLAMP(pair[1], low[1], high[1])};
#endif
}

// A clip rectangle, as template_instantiate wants it.
typedef struct Limits {
    Pair low, high;
} Limits;

static inline Limits limits_of(Rect clip) {
    return (Limits){{clip.x, clip.y}, {clip.x + clip.width, clip.y + clip.height}};
}

// Whether the gradient starts on the centre of a texel, as the linear filter rounds.
static inline bool starts_on_centre(int32_t start, int shift) {
    return ((start + (1 << (shift - 9))) >> (shift - 8) & 255) == 128;
}

// False culls the sprite: nothing of it shows in `clip`, as with a position that is NaN.
static inline bool template_instantiate(const SpriteTemplate *template, Pair at, Limits clip,
                                        Sprite *sprite) {
    Pair first = pair_clamp(at + template->first, clip.low, clip.high) + ROUNDER;
    Pair end = pair_clamp(at + template->end, clip.low, clip.high) + ROUNDER;
    PairBits edges = ((PairBits)first & UINT16_MAX) | (PairBits)end << 32;
    uint64_t box = edges[0] | edges[1] << 16;
    uint16_t left = box, top = box >> 16, right = box >> 32, bottom = box >> 48;
    if (left >= right || top >= bottom)
        return false;
    Pair corner = first - ROUNDER - at;
    WholePair starts = __builtin_convertvector(
        corner[0] * template->per_x + corner[1] * template->per_y + template->constant, WholePair);
    int32_t u = starts[0], v = starts[1];

    const Sprite *model = &template->model;
    *sprite = *model;
    sprite->u.start = u;
    sprite->v.start = v;
    sprite->left = left;
    sprite->top = top;
    sprite->right = right;
    sprite->bottom = bottom;
    if (template->whole_steps && starts_on_centre(u, model->u_shift) &&
        starts_on_centre(v, model->v_shift))
        sprite->flags = model->flags & ~SPRITE_LINEAR; // the same pixels for a quarter of the reads
    return true;
}
