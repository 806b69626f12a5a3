#include "render/vulkan/occluders.h"

enum {
    CELL_PX = 64,
    PROBES = 4, // along each side of a region
    SURVEY_SPRITES = 256,
    // A frame with fewer pixels to draw, or fewer layers of them, is not examined.
    MIN_DRAWN_PX = 1 << 21,
    MIN_LAYERS = 3,
};

// A sprite is chosen if it covers this share of its own pixels for the first time.
static const float MIN_NEWLY_COVERED = 0.03f;

// The estimate is rough, so it has to promise this share of the frame's cost.
static const float MIN_GAIN = 0.15f;

// Costs on lavapipe, where shading and blending a pixel of an aligned sprite is 1.
static const float TEST_COST = 0.35f, EDGE_COST = 2, CLEAR_COST = 0.2f, SPRITE_COST = 200;

static float shading_cost(const Sprite *sprite) {
    return (sprite->flags & SPRITE_SLANTED ? 1.2f : 1) * (sprite->flags & SPRITE_LINEAR ? 1.8f : 1);
}

static Rect box_of(const Sprite *sprite) {
    return (Rect){sprite->left, sprite->top, sprite->right - sprite->left,
                  sprite->bottom - sprite->top};
}

static float area_of(Rect rect) {
    return (float)rect.width * (float)rect.height;
}

// About how many pixels a quad over the sprite has.
static float sprite_drawn_px(const Sprite *sprite) {
    float box = area_of(box_of(sprite));
    if (!(sprite->flags & SPRITE_SLANTED))
        return box;
    const Gradient *u = &sprite->u, *v = &sprite->v;
    float turn = fabsf((float)u->step_x * (float)v->step_y - (float)u->step_y * (float)v->step_x);
    float ranges = (float)u->limit * (float)v->limit;
    return ranges < box * turn ? ranges / turn : box;
}

// Of rasterising and testing a sprite, even where it is hidden.
static float testing_cost(const Sprite *sprite) {
    Rect box = box_of(sprite);
    return TEST_COST * sprite_drawn_px(sprite) + EDGE_COST * 2 * (float)(box.width + box.height);
}

static bool may_be_opaque(const Sprite *sprite) {
    return sprite->tint >> 24 == 255 && sprite->blend == BLEND_ALPHA &&
           !(sprite->flags & SPRITE_DISTANCE);
}

// The share of a sprite's pixels that are opaque, going by a few texels.
static float opaque_share(const Sprite *sprite, const Textures *textures) {
    if (!may_be_opaque(sprite))
        return 0;
    const Pixels *texels = &textures_get(textures, sprite->texture)->source->pixels;
    int count = 0;
    for (int down = 1; down < 2 * PROBES; down += 2) {
        const uint32_t *row =
            pixels_row(texels, sprite->region_y + sprite->region_height * down / (2 * PROBES));
        for (int across = 1; across < 2 * PROBES; across += 2)
            count +=
                row[sprite->region_x + sprite->region_width * across / (2 * PROBES)] >> 24 == 255;
    }
    return (float)count / (PROBES * PROBES);
}

// From a few of the sprites, so that most frames cost next to nothing.
static bool is_promising(const Pass *pass, const Textures *textures) {
    size_t step = pass->sprite_count / SURVEY_SPRITES + 1;
    float drawn = 0, savings = 0;
    for (size_t i = step / 2; i < pass->sprite_count; i += step) {
        const Sprite *sprite = &pass->sprites[i];
        float pixels = sprite_drawn_px(sprite);
        drawn += pixels * (float)step;
        savings += pixels * shading_cost(sprite) * (1 - MIN_GAIN) - testing_cost(sprite);
    }
    float layer = (float)pass->size.width * (float)pass->size.height;
    if (drawn < MIN_DRAWN_PX || drawn < MIN_LAYERS * layer || savings <= 0)
        return false;
    for (size_t i = step / 2; i < pass->sprite_count; i += step)
        if (opaque_share(&pass->sprites[i], textures) > 0)
            return true;
    return false;
}

static int cells_along(int length_px) {
    return (length_px + CELL_PX - 1) / CELL_PX;
}

// Returns the share of `box` that was open, and covers the share `covered` of that. Within a cell,
// sprites are taken to lie at random.
static float cover(Occluders *occluders, Size pass, Rect box, float covered) {
    float open_px = 0;
    for (int y = box.y / CELL_PX; y * CELL_PX < box.y + box.height; y++) {
        for (int x = box.x / CELL_PX; x * CELL_PX < box.x + box.width; x++) {
            Rect cell = {x * CELL_PX, y * CELL_PX, MIN(CELL_PX, pass.width - x * CELL_PX),
                         MIN(CELL_PX, pass.height - y * CELL_PX)};
            float *open = &occluders->open.items[y * cells_along(pass.width) + x];
            float overlap = area_of(rect_intersect(cell, box));
            open_px += *open * overlap;
            if (covered > 0)
                *open *= 1 - covered * overlap / area_of(cell);
        }
    }
    return open_px / area_of(box);
}

// Returns how much less the frame costs with the sprites that it chooses, beyond MIN_GAIN.
static double choose_nearest(Occluders *occluders, const Pass *pass, const Textures *textures) {
    array_resize(&occluders->open,
                 (size_t)cells_along(pass->size.width) * cells_along(pass->size.height));
    for (size_t i = 0; i < occluders->open.count; i++)
        occluders->open.items[i] = 1;
    array_reserve(&occluders->chosen, MAX_OCCLUDERS);
    double gain = -(double)CLEAR_COST * pass->size.width * pass->size.height;
    for (size_t i = pass->sprite_count; i-- > 0;) {
        const Sprite *sprite = &pass->sprites[i];
        Rect box = box_of(sprite);
        float pixels = sprite_drawn_px(sprite), shading = shading_cost(sprite);
        float open = cover(occluders, pass->size, box, 0);
        gain += pixels * shading * (1 - open - MIN_GAIN) - testing_cost(sprite);
        if (open < MIN_NEWLY_COVERED || occluders->chosen.count == MAX_OCCLUDERS)
            continue;
        float opaque = opaque_share(sprite, textures);
        if (open * opaque < MIN_NEWLY_COVERED)
            continue;
        cover(occluders, pass->size, box, opaque * pixels / area_of(box));
        *array_push(&occluders->chosen) = (uint32_t)i;
        // Its open pixels are shaded twice, but for the opaque ones.
        gain -= SPRITE_COST + testing_cost(sprite) + pixels * shading * open * (1 - opaque);
    }
    return gain;
}

void occluders_choose(Occluders *occluders, const Pass *pass, const Textures *textures,
                      GpuDepth depth) {
    occluders->chosen.count = 0;
    if (depth == GPU_DEPTH_ALWAYS)
        choose_nearest(occluders, pass, textures);
    else if (depth == GPU_DEPTH_AUTO && is_promising(pass, textures) &&
             choose_nearest(occluders, pass, textures) <= 0)
        occluders->chosen.count = 0;
}

void occluders_destroy(Occluders *occluders) {
    array_free(&occluders->chosen);
    array_free(&occluders->open);
}
