// The bodies of one start of the game.
#pragma once

#include "collision/collision.h"
#include "script/host.h"

#define SMALLEST_BODY 0.01

// What a call leaves for body_result. runtime/api/collision/bodies.lua has the same numbers.
enum {
    RESULT_X,
    RESULT_Y,
    RESULT_OBJECT,
    RESULT_NORMAL_X,
    RESULT_NORMAL_Y,
    RESULT_IS_TILE,
    RESULT_COLUMN,
    RESULT_ROW,
    RESULT_FLOOR,
    RESULT_WALL,
    RESULT_CEILING,
    RESULT_WALL_SIDE,
    RESULT_CRUSHED,
    RESULT_COUNT,
};

typedef struct Follower {
    Affine to_world; // as its descendants' bodies last saw it
    bool fits_picture;
} Follower;

typedef struct Bodies {
    Collision *collision;
    ARRAY(Follower) followers;    // by slot
    ARRAY(struct TileRule) rules; // working room
    double results[RESULT_COUNT];
} Bodies;

Bodies *bodies_create(void);
void bodies_destroy(Bodies *bodies);
