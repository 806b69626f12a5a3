#include "collision/meetings.h"

#include "collision/search.h"

typedef struct SweptPath {
    Collision *collision;
    BodyId id;
    ColliderShape start;
    Point motion;
} SweptPath;

static SweptPath path_of(Collision *collision, BodyId id) {
    const Body *body = body_at(collision, id);
    return (SweptPath){collision, id, collider_moved(&body->shape, body->path_start),
                       point_along(body->position, body->path_start, -1)};
}

static Bounds path_bounds(const SweptPath *path) {
    Bounds start = collider_bounds(&path->start);
    return bounds_union(start, bounds_moved(start, path->motion));
}

static LayerMask layer_bit(const Body *body) {
    return (LayerMask)1 << body->traits.layer;
}

// The layers that the body has events for.
static LayerMask listens_to(const Body *body) {
    return body->traits.flags & BODY_LISTENS && !body->terrain ? body->traits.mask : 0;
}

void meetings_add(Collision *collision, BodyId listener, Meeting meeting) {
    Body *body = body_at(collision, listener);
    meeting.next = body->first_meeting;
    *array_push(&collision->meetings) = meeting;
    body->first_meeting = (uint32_t)collision->meetings.count;
}

static bool meets(const ColliderShape *start, Point motion, const Solid *solid, Meeting *meeting) {
    *meeting = (Meeting){.other = solid->body};
    Impact impact;
    if ((motion.x != 0 || motion.y != 0) && shape_sweep(start, motion, solid, &impact)) {
        meeting->time = impact.time;
        return true;
    }
    ColliderShape end = collider_moved(start, motion);
    bool at_start = shape_overlaps(start, solid), at_end = shape_overlaps(&end, solid);
    meeting->time = !at_start;
    meeting->only_at_start = !at_end;
    return at_start || at_end;
}

static bool note_solid(void *context, const Solid *solid) {
    const SweptPath *path = context;
    const Body *body = body_at(path->collision, path->id);
    const Body *other = body_at(path->collision, solid->body);
    Meeting meeting;
    if (other->has_path || !meets(&path->start, path->motion, solid, &meeting))
        return true;
    if (listens_to(body) & layer_bit(other))
        meetings_add(path->collision, path->id, meeting);
    meeting.other = path->id;
    if (listens_to(other) & layer_bit(body))
        meetings_add(path->collision, solid->body, meeting);
    return true;
}

// Two swept bodies meet only if they are in the same place at the same time.
static bool note_path(void *context, BodyId id) {
    const SweptPath *path = context;
    SweptPath other = path_of(path->collision, id);
    Solid solid = {.shape = other.start,
                   .body = id,
                   .one_way = body_at(path->collision, id)->traits.flags & BODY_ONE_WAY};
    Meeting meeting;
    if (id != path->id &&
        meets(&path->start, point_along(path->motion, other.motion, -1), &solid, &meeting))
        meetings_add(path->collision, path->id, meeting);
    return true;
}

// Drops from `swept` those that are no longer. Returns the layers that those with a path listen to.
static LayerMask mark_paths(Collision *collision) {
    BodyIds *swept = &collision->swept;
    LayerMask wanted = 0;
    size_t kept = 0;
    for (size_t i = 0; i < swept->count; i++) {
        Body *body = body_at(collision, swept->items[i]);
        body->in_swept = body->traits.flags & BODY_SWEPT;
        if (body->in_swept)
            swept->items[kept++] = swept->items[i];
        body->has_path =
            body->in_swept && body->placed && !body->terrain && !body->jumped &&
            (body->position.x != body->path_start.x || body->position.y != body->path_start.y);
        wanted |= body->has_path ? listens_to(body) : 0;
    }
    swept->count = kept;
    return wanted;
}

// For each layer, the layers of the bodies without a path that listen to it.
static void find_audiences(const Collision *collision, LayerMask audiences[MAX_LAYERS]) {
    LayerMask masks[MAX_LAYERS] = {0};
    for (size_t i = 0; i < collision->listeners.count; i++) {
        const Body *body = body_at(collision, collision->listeners.items[i]);
        masks[body->traits.layer] |= body->has_path ? 0 : listens_to(body);
    }
    for (int listener = 0; listener < MAX_LAYERS; listener++)
        for (int layer = 0; masks[listener] && layer < MAX_LAYERS; layer++)
            audiences[layer] |= (masks[listener] >> layer & 1) << listener;
}

void meetings_find(Collision *collision) {
    const BodyIds *swept = &collision->swept;
    LayerMask wanted = mark_paths(collision), audiences[MAX_LAYERS] = {0};
    if (swept->count)
        find_audiences(collision, audiences);
    for (size_t i = 0; i < swept->count; i++) {
        const Body *body = body_at(collision, swept->items[i]);
        if (body->has_path && wanted & layer_bit(body)) {
            SweptPath path = path_of(collision, swept->items[i]);
            index_put(&collision->paths, path.id, body->traits.layer, path_bounds(&path));
        }
    }
    for (size_t i = 0; i < swept->count; i++) {
        const Body *body = body_at(collision, swept->items[i]);
        LayerMask mask = listens_to(body) | audiences[body->traits.layer];
        if (!body->has_path || !mask)
            continue;
        SweptPath path = path_of(collision, swept->items[i]);
        search_path(&(Search){collision, mask, path.id, false, note_solid, &path},
                    collider_bounds(&path.start), path.motion, &(double){1});
        index_find(&collision->paths, path_bounds(&path), listens_to(body), note_path, &path);
    }
}

void meetings_clear(Collision *collision) {
    collision->meetings.count = 0;
    for (size_t i = 0; i < collision->swept.count; i++) {
        Body *body = body_at(collision, collision->swept.items[i]);
        body->has_path = false;
        body->path_start = body->position;
        index_remove(&collision->paths, collision->swept.items[i]);
    }
}
