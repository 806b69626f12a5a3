// Gets a body out of the solids that it starts in.
#include "collision/mover.h"

enum { MOST_PUSHES = 8, MOST_STRIDES = 64 };

typedef struct Overlap {
    const Mover *mover;
    ColliderShape shape;
    Point direction; // 0, 0 for the shortest way out of each solid
    double depth;
    Hit hit;
    bool is_pressed; // by a solid that has moved
    bool is_lifted;  // by a one-way solid
} Overlap;

static bool has_moved_since(const Mover *mover, const Solid *solid) {
    return mover->body->moved_at &&
           body_at(mover->collision, solid->body)->shifted_at > mover->body->moved_at;
}

// A one-way solid pushes only what it has risen into from below.
static Gap one_way_gap(const Overlap *overlap, const Solid *solid) {
    Gap gap = {0, {0, -1}};
    if (has_moved_since(overlap->mover, solid) && shape_overlaps(&overlap->shape, solid)) {
        double depth = shape_exit(&overlap->shape, gap.normal, solid);
        if (depth <= body_at(overlap->mover->collision, solid->body)->rise + 2 * SLOP)
            gap.distance = -depth;
    }
    return gap;
}

static bool note_overlap(void *context, const Solid *solid) {
    Overlap *overlap = context;
    bool directed = dot(overlap->direction, overlap->direction) > 0;
    Gap gap = solid->one_way ? one_way_gap(overlap, solid) : shape_gap(&overlap->shape, solid);
    if (gap.distance > -SLOP / 2 || (directed && solid->one_way))
        return true;
    overlap->is_pressed |= !solid->one_way && has_moved_since(overlap->mover, solid);
    overlap->is_lifted |= solid->one_way;
    if (directed)
        gap = (Gap){-shape_exit(&overlap->shape, overlap->direction, solid), overlap->direction};
    if (-gap.distance > overlap->depth) {
        overlap->depth = -gap.distance;
        overlap->hit = hit_on(solid, gap.normal);
    }
    return true;
}

static Overlap deepest_overlap(const Mover *mover, Point direction) {
    Overlap overlap = {.mover = mover, .shape = mover_shape(mover), .direction = direction};
    mover_search(mover, bounds_grown(collider_bounds(&overlap.shape), -SLOP / 4), note_overlap,
                 &overlap);
    return overlap;
}

// Out of the deepest solid first, never through another. This is what gets out of corners.
static bool push_out(Mover *mover, Overlap overlap, MoveResult *result) {
    for (int i = 0; i < MOST_PUSHES && overlap.hit.body; i++) {
        result_note(result, mover->body, overlap.hit);
        mover_slide(mover, point_along((Point){0, 0}, overlap.hit.normal, overlap.depth),
                    &(MoveResult){0});
        overlap = deepest_overlap(mover, (Point){0, 0});
    }
    return !overlap.hit.body;
}

// Straight on until it is free, which is what gets out of a mass of tiles. Returns the distance.
static double stride_out(Mover *mover, Point direction, double most, Hit *last) {
    double distance = 0;
    for (int i = 0; i < MOST_STRIDES && distance < most; i++) {
        Overlap overlap = deepest_overlap(mover, direction);
        if (!overlap.hit.body)
            return distance;
        *last = overlap.hit;
        mover->at = point_along(mover->at, direction, overlap.depth);
        distance += overlap.depth;
    }
    return INFINITY;
}

bool mover_escape(Mover *mover, MoveResult *result) {
    Overlap overlap = deepest_overlap(mover, (Point){0, 0});
    if (!overlap.hit.body)
        return true;
    Point start = mover->at;
    bool is_free = push_out(mover, overlap, result);
    if (overlap.is_pressed || overlap.is_lifted)
        return is_free || !overlap.is_pressed;

    Point best = is_free ? mover->at : start, way = point_along(best, start, -1);
    double shortest = is_free ? sqrt(dot(way, way)) - SLOP : INFINITY;
    static const Point DIRECTIONS[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++) {
        Hit last = {0};
        mover->at = start;
        double distance = stride_out(mover, DIRECTIONS[i], shortest, &last);
        if (distance < shortest && last.body) {
            shortest = distance;
            best = mover->at;
            is_free = true;
            *result = (MoveResult){0};
            result_note(result, mover->body, last);
        }
    }
    mover->at = best;
    return is_free;
}
