// Seeded random frames that use every kind of sprite, for comparing backends with the reference.
#pragma once

#include "base/random.h"
#include "render/queue.h"

enum { RANDOM_SCENE_REGIONS = 48 };

typedef struct RandomScene {
    Random random;
    Atlas *atlas;
    Queue *queue;
    Region regions[RANDOM_SCENE_REGIONS];
} RandomScene;

// With `opaque`, every texel has alpha 0 or 255. One image is larger than a page.
RandomScene random_scene_create(uint64_t seed, bool opaque);
void random_scene_destroy(RandomScene *scene);

// Aligned, scaled, flipped, turned or slanted, and often partly outside a frame of `size`. With
// `opaque` it is drawn with the nearest filter, at full alpha and with the alpha blend, by way of
// `region`, which the quad points to.
Quad random_scene_quad(RandomScene *scene, Size size, bool opaque, Region *region);
// Lasts until the next call.
const Pass *random_scene_pass(RandomScene *scene, Size size, int quads, bool opaque);

// What the reference draws. The caller destroys it.
Pixels reference_picture(const Atlas *atlas, const Pass *pass);
