#include "software/scenes.h"
#include "support/extras.h"

#include <stdio.h>

// Often near one texel to a pixel, where the fast paths begin and end.
static Gradient random_gradient(Random *random, int shift, int size, bool across, bool down) {
    double one = 1 << shift, reach = 1 << 28;
    double speeds[] = {1, -1, 2, random_real(random, -3, 3), random_real(random, -200, 200)};
    double step = speeds[random_int(random, 0, COUNT_OF(speeds) - 1)] * one;
    step += random_int(random, -1, 1);
    step = CLAMP(step, -reach / 64, reach / 64);
    double start = random_int(random, 0, 7) ? random_real(random, -2, size + 2) * one
                                            : random_real(random, -reach, reach);
    Gradient gradient = {.start = (int32_t)CLAMP(start, -reach, reach)};
    gradient.step_x = across ? (int32_t)step : 0;
    gradient.step_y = down ? (int32_t)(across ? step * random_real(random, -1, 1) : step) : 0;
    gradient.limit = (int32_t)fmin(size * one * random_real(random, 0, 3), 1 << 30);
    return gradient;
}

// For a box of at most 80 pixels either way.
static void scramble_gradients(Random *random, Sprite *sprite) {
    bool turned = random_int(random, 0, 3) == 0;
    if (!turned)
        sprite->flags &= ~SPRITE_SLANTED;
    sprite->u_shift = random_int(random, GRADIENT_MIN_SHIFT, GRADIENT_MAX_SHIFT);
    sprite->v_shift = random_int(random, GRADIENT_MIN_SHIFT, GRADIENT_MAX_SHIFT);
    sprite->u = random_gradient(random, sprite->u_shift, sprite->region_width, true, turned);
    sprite->v = random_gradient(random, sprite->v_shift, sprite->region_height, turned, true);
}

// Keeps the top left of the box, so the gradients stay as they are.
static void trim_box(Random *random, Sprite *sprite, int most) {
    int right = sprite->left + random_int(random, 1, most);
    int bottom = sprite->top + random_int(random, 1, most);
    sprite->right = MIN(sprite->right, right);
    sprite->bottom = MIN(sprite->bottom, bottom);
}

TestScene test_scene_create(SceneKind kind, uint64_t seed) {
    static const Size sizes[] = {{333, 259}, {65, 129}, {128, 64}, {1, 1}, {1100, 3}, {7, 191}};
    static const int quads[SCENE_KINDS] = {60, 400, 400, 12000, 400};
    bool opaque = kind == SCENE_SOLID;
    Size size = kind == SCENE_MIXED ? sizes[seed % COUNT_OF(sizes)] : (Size){131 + seed % 9, 77};

    TestScene scene = {.random = random_scene_create(seed, opaque)};
    scene.pass = *random_scene_pass(&scene.random, size, quads[kind], opaque);
    for (size_t i = 0; i < scene.pass.sprite_count; i++) {
        Sprite *sprite = array_push(&scene.sprites);
        *sprite = scene.pass.sprites[i];
        if (kind == SCENE_SPECKS || kind == SCENE_GRADIENTS)
            trim_box(&scene.random.random, sprite, kind == SCENE_SPECKS ? 4 : 80);
        if (kind == SCENE_GRADIENTS)
            scramble_gradients(&scene.random.random, sprite);
    }
    scene.pass.sprites = scene.sprites.items;
    scene.pass.batch_count = 0;
    if (seed % 3 == 2)
        scene.pass.background = 0; // no kernel may count on an opaque frame
    return scene;
}

void test_scene_destroy(TestScene *scene) {
    random_scene_destroy(&scene->random);
    array_free(&scene->sprites);
}

bool pictures_match(const Pixels *actual, const Pixels *expected) {
    for (int y = 0; y < expected->height; y++) {
        for (int x = 0; x < expected->width; x++) {
            uint32_t found = pixels_row(actual, y)[x], wanted = pixels_row(expected, y)[x];
            if (found != wanted) {
                fprintf(stderr, "pixel (%d, %d) is %08x, expected %08x\n", x, y, found, wanted);
                return false;
            }
        }
    }
    return true;
}
