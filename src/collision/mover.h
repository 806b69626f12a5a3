// One body in the middle of a move.
#pragma once

#include "collision/body.h"

enum { MOVER_MOST_NEAR = 24 };

typedef struct Mover {
    Collision *collision;
    BodyId id;
    Body *body;
    const Move *move;
    BodyId ignored;
    Point at;

    // Most moves stay within one small area, which is searched once.
    bool knows_near;
    Bounds near_area;
    int near_count;
    Solid near[MOVER_MOST_NEAR];
} Mover;

typedef struct Stop {
    Impact impact;
    Hit hit;
    Point at; // where the mover touches
} Stop;

static inline ColliderShape mover_shape(const Mover *mover) {
    return collider_moved(&mover->body->shape, mover->at);
}

// mover.c
// `reach` is a guess at how far the body will go each way.
void mover_start(Mover *mover, Collision *collision, BodyId id, const Move *move, BodyId ignored,
                 Bounds reach);
// Visits the solids that can stop the mover, among them all that touch `area`.
void mover_search(const Mover *mover, Bounds area, SolidVisitor *visit, void *context);
// Finds the first surface in the way whose normal has a y of at most `most_y`.
bool mover_sweep(const Mover *mover, Point motion, double most_y, Stop *stop);

// move.c
// Goes as far as it can, along what it hits.
void mover_slide(Mover *mover, Point motion, MoveResult *result);

// escape.c
// Takes the mover out of any solid that it is in. False if there is no way.
bool mover_escape(Mover *mover, MoveResult *result);

static inline void result_note(MoveResult *result, const Body *body, Hit hit) {
    double steepest = body->traits.floor_cosine;
    if (hit.normal.y <= -steepest) {
        result->floor = hit.body;
        if (result->wall || result->ceiling)
            return;
    } else if (hit.normal.y >= steepest) {
        result->ceiling = hit.body;
    } else {
        result->wall = hit.body;
        result->wall_side = hit.normal.x < 0 ? 1 : -1;
    }
    result->hit = hit;
}
