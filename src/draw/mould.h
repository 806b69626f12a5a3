// A quad worked out as far as it can be without its position. Casting a sprite from it takes a few
// additions, so sprites that differ only in where they are share one.
#pragma once

#include "draw/frame.h"

// A pixel is tested a hair to the right of and below its centre. That gives ties to the left and
// top edges, and keeps round positions away from the point where a rounding error would matter.
// The two differ so that diagonal edges have no ties either.
#define HAIR_X (1.0 / 4096)
#define HAIR_Y (1.0 / 6144)

// A Ramp's start, for the first pixel of a box, from where that is against the quad's position.
typedef struct RampStart {
    double per_x, per_y, constant;
} RampStart;

typedef struct Mould {
    Sprite model;  // lacks its box and the starts of its ramps
    Bounds bounds; // against the position, less half a pixel and a hair
    RampStart u, v;
    bool whole_steps; // and the linear filter, which a position may make needless
} Mould;

// The first pixel from `low` to `high` that is not before `edge`.
static inline int first_pixel(double edge, int low, int high) {
    double at = CLAMP(edge, low, high);
    int whole = (int)at;
    return whole + (whole < at);
}

// Whether the ramp starts on the centre of a texel, as the linear filter rounds.
static inline bool starts_on_centre(int32_t start, int shift) {
    return ((start + (1 << (shift - 9))) >> (shift - 8) & 255) == 128;
}

// False when nothing of it shows in `clip`, as with a position that is NaN.
static inline bool mould_cast(const Mould *mould, Point at, Rect clip, Sprite *sprite) {
    int left = first_pixel(at.x + mould->bounds.left, clip.x, clip.x + clip.width);
    int right = first_pixel(at.x + mould->bounds.right, clip.x, clip.x + clip.width);
    int top = first_pixel(at.y + mould->bounds.top, clip.y, clip.y + clip.height);
    int bottom = first_pixel(at.y + mould->bounds.bottom, clip.y, clip.y + clip.height);
    if (left >= right || top >= bottom)
        return false;
    double x = left - at.x, y = top - at.y;
    int32_t u = (int32_t)(x * mould->u.per_x + y * mould->u.per_y + mould->u.constant);
    int32_t v = (int32_t)(x * mould->v.per_x + y * mould->v.per_y + mould->v.constant);

    const Sprite *model = &mould->model;
    *sprite = *model;
    sprite->u.start = u;
    sprite->v.start = v;
    sprite->left = left;
    sprite->top = top;
    sprite->right = right;
    sprite->bottom = bottom;
    if (mould->whole_steps && starts_on_centre(u, model->u_shift) &&
        starts_on_centre(v, model->v_shift))
        sprite->flags = model->flags & ~SPRITE_LINEAR; // the same pixels for a quarter of the reads
    return true;
}
