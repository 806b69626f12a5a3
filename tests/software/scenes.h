// Seeded frames that reach every path of the rasteriser.
#pragma once

#include "base/memory.h"
#include "support/random_scene.h"

typedef enum SceneKind {
    SCENE_MIXED,     // a little of everything, in frames of odd sizes
    SCENE_CROWD,     // so deep that most is hidden
    SCENE_SOLID,     // the same with no translucent pixel
    SCENE_SPECKS,    // enough tiny sprites to be binned by several threads
    SCENE_GRADIENTS, // any gradients that frame.h allows, far outside their regions too
    SCENE_KINDS,
} SceneKind;

typedef struct TestScene {
    RandomScene random;
    Pass pass; // has no batches
    ARRAY(Sprite) sprites;
} TestScene;

TestScene test_scene_create(SceneKind kind, uint64_t seed);
void test_scene_destroy(TestScene *scene);

// Whether the pictures are the same. If not, the first difference is written to stderr.
bool pictures_match(const Pixels *actual, const Pixels *expected);
