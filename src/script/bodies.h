// The bodies of one start of the game.
#pragma once

#include "collision/collision.h"
#include "script/host.h"

#define SMALLEST_BODY 0.01

typedef struct Follower {
    Affine to_world; // as its descendants' bodies last saw it
    bool fits_picture;
} Follower;

typedef struct Bodies {
    Collision *collision;
    ARRAY(Follower) followers; // by slot
    ARRAY(TileRule) rules;     // working room
    double results[RESULT_COUNT];
} Bodies;

Bodies *bodies_create(void);
void bodies_destroy(Bodies *bodies);
