#include "draw/quad.h"

// A pixel is tested a hair to the right of and below its centre. That gives ties to the left and
// top edges, and keeps round positions away from the point where a rounding error would matter.
// The two differ so that diagonal edges have no ties either.
#define HAIR_X (1.0 / 4096)
#define HAIR_Y (1.0 / 6144)

// One texture coordinate before it is rounded: texels, and texels per pixel.
typedef struct Slope {
    double start, step_x, step_y;
    double extent;
    int period; // 0 unless the region repeats
} Slope;

double quad_snap(double pixels) {
    return ceil(pixels - 0.5 - HAIR_X);
}

// The first pixel from `low` to `high` whose test point is past `edge`.
static inline int first_pixel(double edge, double hair, int low, int high) {
    double at = CLAMP(edge - 0.5 - hair, low, high);
    int whole = (int)at;
    return whole + (whole < at);
}

static inline bool set_box(Sprite *sprite, Bounds bounds, Rect clip) {
    int right = clip.x + clip.width, bottom = clip.y + clip.height;
    sprite->left = first_pixel(bounds.left, HAIR_X, clip.x, right);
    sprite->right = first_pixel(bounds.right, HAIR_X, clip.x, right);
    sprite->top = first_pixel(bounds.top, HAIR_Y, clip.y, bottom);
    sprite->bottom = first_pixel(bounds.bottom, HAIR_Y, clip.y, bottom);
    return sprite->left < sprite->right && sprite->top < sprite->bottom;
}

// Away from zero, so that the error that builds up along a row leans the way of the hair.
static inline int32_t round_step(double step) {
    int32_t whole = (int32_t)step;
    return whole + (step > whole) - (step < whole);
}

// Gives the ramp as many fractional bits as its values over the box leave room for.
static inline bool set_ramp(Sprite *sprite, Slope slope, Ramp *ramp, uint8_t *shift) {
    int width = sprite->right - sprite->left, height = sprite->bottom - sprite->top;
    double across = slope.step_x * width, down = slope.step_y * height;
    double least = slope.start + MIN(across, 0) + MIN(down, 0);
    if (slope.period && least >= slope.period) {
        double skipped = floor(least / slope.period) * slope.period;
        slope.start -= skipped;
        slope.extent -= skipped;
    }
    double reach = fabs(slope.start) + fabs(across) + fabs(down);
    if (!(reach < (1 << (29 - RAMP_MIN_SHIFT)) - 1))
        return false; // a million texels in the box: far too thin or too fine to see
    int bits = 32 - __builtin_clz((uint32_t)reach + 1);
    double one = 1 << (29 - bits);

    // A slanted quad grows by its largest rounding error, so neighbours leave no gap.
    int margin = sprite->flags & SPRITE_SLANTED ? width + height + 2 : 0;
    *shift = (uint8_t)(29 - bits);
    ramp->start = (int32_t)(slope.start * one) + margin;
    ramp->step_x = round_step(slope.step_x * one);
    ramp->step_y = round_step(slope.step_y * one);
    ramp->limit = (int32_t)CLAMP(slope.extent * one + 2 * margin, 0, 1 << 30);
    return true;
}

// `u` and `v` say how many texels a pixel is.
static void set_edge(Sprite *sprite, const Quad *quad, const Slope *u, const Slope *v) {
    double across = sqrt(u->step_x * u->step_x + u->step_y * u->step_y);
    double down = sqrt(v->step_x * v->step_x + v->step_y * v->step_y);
    double pixel = sprite->region_width == 1    ? down
                   : sprite->region_height == 1 ? across
                                                : sqrt(across * down);
    double texel = DISTANCE_MAX / (double)quad->region->distance_range;
    double edge = DISTANCE_MAX / 2.0 - quad->paint.grow * texel;
    sprite->edge = (uint16_t)CLAMP(edge + 0.5, 256, DISTANCE_MAX - 256);

    // The ends of the range must stay clear and solid, or the quad would show as a box.
    int widest = 2 * MIN(sprite->edge, DISTANCE_MAX - sprite->edge);
    double width = CLAMP((pixel + MAX(quad->paint.soften, 0)) * texel, 8, widest);
    int exponent, factor = (int)ceil(frexp(255 / width, &exponent) * 256);
    if (factor == 256)
        factor = 128, exponent++;
    sprite->gain = (6 - exponent) << 7 | (factor - 128);
    sprite->flags |= SPRITE_LINEAR;
}

static bool set_ramps(Sprite *sprite, const Affine *to_frame, const Quad *quad) {
    Affine to_texels;
    if (!affine_invert(to_frame, &to_texels))
        return false;
    Point first = {sprite->left + 0.5 + HAIR_X - to_frame->origin.x,
                   sprite->top + 0.5 + HAIR_Y - to_frame->origin.y};
    Point start = affine_turn(&to_texels, first);
    bool repeats = sprite->flags & SPRITE_REPEAT;
    Slope u = {start.x, to_texels.x_axis.x, to_texels.y_axis.x, quad->extent.x,
               repeats ? sprite->region_width : 0};
    Slope v = {start.y, to_texels.x_axis.y, to_texels.y_axis.y, quad->extent.y,
               repeats ? sprite->region_height : 0};
    if (sprite->flags & SPRITE_DISTANCE)
        set_edge(sprite, quad, &u, &v);
    return set_ramp(sprite, u, &sprite->u, &sprite->u_shift) &&
           set_ramp(sprite, v, &sprite->v, &sprite->v_shift);
}

// Stretches an upright quad from `bounds` onto the whole pixels that it covers.
static Affine snapped(const Affine *to_frame, Bounds bounds) {
    double left = quad_snap(bounds.left), top = quad_snap(bounds.top);
    double x = (quad_snap(bounds.right) - left) / (bounds.right - bounds.left);
    double y = (quad_snap(bounds.bottom) - top) / (bounds.bottom - bounds.top);
    Affine stretch = {{x, 0}, {0, y}, {left - bounds.left * x, top - bounds.top * y}};
    return affine_multiply(&stretch, to_frame);
}

// Whether each pixel along this ramp lands on the centre of a texel, as the linear filter rounds.
static inline bool hits_centres(const Ramp *ramp, int shift) {
    int32_t fraction = (1 << shift) - 1;
    return ((ramp->step_x | ramp->step_y) & fraction) == 0 &&
           ((ramp->start + (1 << (shift - 9))) & fraction) >> (shift - 8) == 128;
}

static inline bool set_paint(Sprite *sprite, const Paint *paint) {
    uint32_t alpha = (uint32_t)(paint->alpha * 255 + 0.5f);
    uint32_t flash = paint->flash > 0 ? (uint32_t)(paint->flash * (float)alpha + 0.5f) : 0;
    sprite->tint = alpha - flash == 255 ? paint->color : color_scale(paint->color, alpha - flash);
    sprite->flash = flash ? color_scale(paint->flash_color, flash) : 0;
    if (paint->blend != BLEND_ADD)
        sprite->tint |= alpha << 24;
    if (paint->blend == BLEND_MULTIPLY)
        sprite->flags |= SPRITE_MULTIPLY;
    return alpha > 0;
}

bool quad_to_sprite(const Quad *quad, const Target *target, Sprite *sprite) {
    Affine to_frame = quad->to_frame;
    bool upright = affine_is_upright(&to_frame);
    Bounds bounds = affine_bounds(&to_frame, (Bounds){0, 0, quad->extent.x, quad->extent.y});
    if (upright && target->snap) {
        to_frame = snapped(&to_frame, bounds);
        bounds = (Bounds){quad_snap(bounds.left), quad_snap(bounds.top), quad_snap(bounds.right),
                          quad_snap(bounds.bottom)};
    }
    if (!set_box(sprite, bounds, target->clip))
        return false;

    const Region *region = quad->region;
    sprite->texture = region->image->texture;
    sprite->region_x = region->image->rect.x + region->rect.x;
    sprite->region_y = region->image->rect.y + region->rect.y;
    sprite->region_width = region->rect.width;
    sprite->region_height = region->rect.height;
    sprite->flags = region->flags | (upright ? 0 : SPRITE_SLANTED);
    sprite->gain = sprite->edge = 0;
    if (!set_paint(sprite, &quad->paint) || !set_ramps(sprite, &to_frame, quad))
        return false;
    if ((sprite->flags & (SPRITE_LINEAR | SPRITE_DISTANCE)) == SPRITE_LINEAR &&
        hits_centres(&sprite->u, sprite->u_shift) && hits_centres(&sprite->v, sprite->v_shift))
        sprite->flags &= ~SPRITE_LINEAR; // the same pixels for a quarter of the reads
    return true;
}

size_t blits_to_sprites(const Blit *blits, size_t count, const Paint *paint, Rect clip,
                        Sprite *sprites) {
    enum { SHIFT = 15, ONE = 1 << SHIFT }; // leaves room for IMAGE_MAX_SIZE
    Sprite model = {.u.step_x = ONE, .v.step_y = ONE, .u_shift = SHIFT, .v_shift = SHIFT};
    if (!set_paint(&model, paint))
        return 0;
    Sprite *sprite = sprites;
    for (const Blit *blit = blits; blit < blits + count; blit++) {
        Rect texels = blit->image->rect;
        Rect box = rect_intersect((Rect){blit->x, blit->y, texels.width, texels.height}, clip);
        if (rect_is_empty(box))
            continue;
        *sprite = model;
        sprite->u.start = (box.x - blit->x) * ONE + ONE / 2;
        sprite->v.start = (box.y - blit->y) * ONE + ONE / 2;
        sprite->left = box.x;
        sprite->top = box.y;
        sprite->right = box.x + box.width;
        sprite->bottom = box.y + box.height;
        sprite->region_x = texels.x;
        sprite->region_y = texels.y;
        sprite->region_width = texels.width;
        sprite->region_height = texels.height;
        sprite->texture = blit->image->texture;
        sprite++;
    }
    return (size_t)(sprite - sprites);
}
