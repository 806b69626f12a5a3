// How moving solids push a body: by their whole path since the body's last move.
#include "collision/mover.h"

// A push that is turned aside by a surface must still make this share of its way, squared.
#define MIN_PROGRESS 0.05

bool mover_push(Mover *mover, Point normal, double depth) {
    Point motion = {normal.x * depth, normal.y * depth};
    Hit hit;
    if (!mover_advance(mover, &motion, &hit))
        return true;
    Point tangent = along_surface(normal, hit.normal), from = mover->at;
    double progress = dot(tangent, normal);
    if (progress < MIN_PROGRESS)
        return false;
    motion = point_along((Point){0, 0}, tangent, dot(motion, normal) / progress);
    return !mover_advance(mover, &motion, &hit) ||
           fabs(mover->at.x - from.x) + fabs(mover->at.y - from.y) > SLOP;
}

bool penetrations_have(const Penetrations *all, BodyId id) {
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].hit.body == id)
            return true;
    return false;
}

bool mover_note_pusher(void *context, BodyId id) {
    const Mover *mover = context;
    const Body *body = mover->body, *other = body_at(mover->collision, id);
    // Then its own moves have gone round the body.
    bool was_stopped = body_stops(body, other) && other->assigned_at <= body_settled_at(body) &&
                       body->floor.id != id && !(body->traits.flags & BODY_ONE_WAY);
    if (id != mover->id && body_moved_since(other, body) && !was_stopped &&
        !penetrations_have(&mover->collision->pushes, id))
        *array_push(&mover->collision->pushes) = (Penetration){.hit.body = id};
    return true;
}

// What the body has had of its shape ever since its last move.
static ColliderShape lasting_shape(const Body *body) {
    Bounds a = body->shape.core, b = body->old_shape.core;
    Bounds core = {MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                   MIN(a.bottom, b.bottom)};
    if (!body_is_reshaped(body) || core.left > core.right || core.top > core.bottom)
        return body->shape;
    return (ColliderShape){core, MIN(body->shape.radius, body->old_shape.radius)};
}

// The time from which a solid's steps count. Assignments are seen in no useful order, so those of
// the tick in which the body appeared may have come before it, as when a parent moves both.
static uint64_t path_start(const Collision *collision, const Body *body, const Body *other) {
    uint64_t since = MAX(body_settled_at(body), collision->last_tick_began_at);
    if (other->assigned_at <= since || body->placed_at <= collision->last_tick_began_at)
        return since;
    return body->placed_at > collision->tick_began_at ? collision->clock
                                                      : MAX(since, collision->tick_began_at);
}

// Finds how far a solid would have pushed the body, had nothing else been there: in the solid's own
// frame, the body slides along it. False if they have not met.
static bool measure_push(const Mover *mover, Penetration *push) {
    Body body = *mover->body;
    const Body *other = body_at(mover->collision, push->hit.body);
    Step step = body_step_after(other, path_start(mover->collision, &body, other));
    if (!step.at)
        return false;
    body.shape = lasting_shape(&body);
    Mover relative = {.collision = mover->collision,
                      .id = mover->id,
                      .body = &body,
                      .move = mover->move,
                      .ignored = mover->ignored,
                      .only = push->hit.body};
    relative.at = point_along(body_step_after(&body, step.at).from,
                              point_along(other->position, step.from, -1), 1);
    MoveResult result = {0};
    mover_slide(&relative, point_along(body.position, relative.at, -1), &result);
    Point way = point_along(relative.at, body.position, -1);
    double depth = length_of(way);
    if (!result.hit.body || depth <= SLOP / 2)
        return false;
    *push = (Penetration){.hit = result.hit, .depth = depth, .blocks = !result.hit.is_one_way};
    push->hit.normal = (Point){way.x / depth, way.y / depth};
    return true;
}

static double remaining(const Mover *mover, const Penetration *push) {
    return push->depth - dot(point_along(mover->at, mover->body->position, -1), push->hit.normal);
}

bool mover_find_pushes(Mover *mover, size_t *count) {
    Collision *collision = mover->collision;
    const Body *body = mover->body;
    Penetrations *pushes = &collision->pushes;
    if (collision->trails.used_layers & body->traits.mask) {
        Bounds own = collider_bounds(&body->shape);
        Point before = body_step_after(body, body_settled_at(body)).from;
        index_find(&collision->trails,
                   bounds_union(bounds_moved(own, before), bounds_moved(own, mover->at)),
                   body->traits.mask, mover_note_pusher, mover);
    }
    if (!pushes->count)
        return false;
    collision->penetrations.count = 0;
    *count = 0;
    for (size_t i = 0; i < pushes->count; i++)
        if (measure_push(mover, &pushes->items[i]))
            pushes->items[(*count)++] = pushes->items[i];
    for (size_t i = 0; i < *count; i++)
        body_at(collision, pushes->items[i].hit.body)->is_pushing = true;
    return true;
}

size_t mover_give_way(Mover *mover, size_t count, MoveResult *result) {
    Collision *collision = mover->collision;
    Penetration *pushes = collision->pushes.items;
    // A pusher may by now lie ahead of the body, so it counts only as the side from which it came.
    for (size_t i = 0; i < count; i++)
        *array_push(&collision->penetrations) = pushes[i];
    for (size_t i = 0; i < count * MAX_PUSHES; i++) {
        const Penetration *push = &pushes[i % count];
        if (remaining(mover, push) > SLOP / 2) {
            result_note(result, mover->body, push->hit);
            mover_push(mover, push->hit.normal, remaining(mover, push));
        }
    }
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        Hit hit = pushes[i].hit;
        body_at(collision, hit.body)->is_pushing = false;
        if (pushes[i].blocks && remaining(mover, &pushes[i]) > SLOP) {
            *array_push(&mover->body->pins) = (Pin){body_link(collision, hit.body), hit.normal};
            pushes[held++] = pushes[i];
        }
    }
    return held;
}
