// Keeps the bodies, and their places in the index.
#include "base/random.h"
#include "collision/body.h"

// Keeps every sum and product of coordinates finite.
#define FAR 1e12
// A solid that goes less far than this, and than its own size, can only graze what it gets past.
#define SHORT_TRAIL 16

Collision *collision_create(void) {
    Collision *collision = memory_zeroed(1, sizeof *collision);
    *array_push(&collision->bodies) = (Body){0};
    return collision;
}

void collision_destroy(Collision *collision) {
    while (collision->terrains.count)
        body_set_terrain(collision, *array_last(&collision->terrains), NULL);
    for (size_t i = 0; i < collision->bodies.count; i++)
        array_free(&collision->bodies.items[i].pins);
    index_free(&collision->index);
    index_free(&collision->paths);
    index_free(&collision->trails);
    array_free(&collision->penetrations);
    array_free(&collision->pushes);
    array_free(&collision->swept);
    array_free(&collision->path_hits);
    array_free(&collision->bodies);
    array_free(&collision->terrains);
    array_free(&collision->riders);
    array_free(&collision->listeners);
    array_free(&collision->contacts);
    array_free(&collision->old_contacts);
    array_free(&collision->leaves);
    array_free(&collision->enters);
    array_free(&collision->found);
    array_free(&collision->sort_scratch);
    free(collision);
}

void collision_begin_tick(Collision *collision) {
    collision->tick++;
    collision->old_events_found_at = collision->events_found_at;
    collision->last_tick_began_at = collision->tick_began_at;
    collision->tick_began_at = collision->clock;
}

uint64_t collision_hash(const Collision *collision) {
    uint64_t sum = 0;
    for (BodyId id = 1; id < collision->bodies.count; id++) {
        const Body *body = body_at(collision, id);
        if (!body->exists)
            continue;
        const BodyTraits *traits = &body->traits;
        const Bounds *core = &body->shape.core;
        const double numbers[] = {core->left,         core->top,     core->right,  core->bottom,
                                  body->shape.radius, traits->layer, traits->flags};
        uint64_t hash = hash_add(traits->serial, traits->mask);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            hash = hash_add(hash, sort_key_of_number(numbers[i]));
        sum += random_mix(hash_add(hash, sort_key_of_number((float)traits->floor_cosine)));
    }
    return sum;
}

static void note_appearance(Collision *collision, Body *body) {
    body->placed_at = ++collision->clock;
    body->pins.count = 0;
}

static inline void index_trail(Collision *collision, BodyId id, Body *body, Bounds now) {
    Point way = {0, 0};
    for (int i = 0; i < KEPT_STEPS && body->steps[i].at > collision->last_tick_began_at; i++)
        way = (Point){MAX(way.x, fabs(body->steps[i].from.x - body->position.x)),
                      MAX(way.y, fabs(body->steps[i].from.y - body->position.y))};
    bool had_trail = body->has_trail;
    body->has_trail = way.x > MIN(now.right - now.left, SHORT_TRAIL) ||
                      way.y > MIN(now.bottom - now.top, SHORT_TRAIL);
    if (body->has_trail) {
        way = body->terrain ? (Point){2 * FAR, 2 * FAR} : way;
        index_put(
            &collision->trails, id, body->traits.layer,
            (Bounds){now.left - way.x, now.top - way.y, now.right + way.x, now.bottom + way.y});
    } else if (had_trail) {
        index_remove(&collision->trails, id);
    }
}

static inline void index_body(Collision *collision, BodyId id) {
    Body *body = body_at(collision, id);
    Bounds now = bounds_moved(collider_bounds(&body->shape), body->position);
    if (body->steps[0].at || body->has_trail)
        index_trail(collision, id, body, now);
    if (body->placed && !body->terrain)
        index_put(&collision->index, id, body->traits.layer, now);
    else
        index_remove(&collision->index, id);
}

static void forget_steps(Body *body) {
    memset(body->steps, 0, sizeof body->steps);
}

// Among many steps in one tick, the first is kept.
static void note_step(Collision *collision, Body *body) {
    if (body->steps[2].at <= collision->tick_began_at)
        body->steps[2] = body->steps[1];
    body->steps[1] = body->steps[0];
    body->steps[0] = (Step){body->position, ++collision->clock};
}

bool body_exists(const Collision *collision, BodyId id) {
    return id < collision->bodies.count && body_at(collision, id)->exists;
}

void body_define(Collision *collision, BodyId id, BodyTraits traits) {
    while (collision->bodies.count <= id)
        *array_push(&collision->bodies) = (Body){0};
    Body *body = body_at(collision, id);
    collision->listeners_changed |= (body->traits.flags ^ traits.flags) & BODY_LISTENS;
    if (!(body->traits.flags & traits.flags & BODY_SWEPT))
        body->path_start = body->position;
    body->traits = traits;
    body->exists = true;
    if (traits.flags & BODY_LISTENS && !body->in_listeners) {
        body->in_listeners = true;
        *array_push(&collision->listeners) = id;
    }
    if (traits.flags & BODY_SWEPT && !body->in_swept) {
        body->in_swept = true;
        *array_push(&collision->swept) = id;
    }
    if (!(traits.flags & BODY_PLATFORMER))
        body->floor = (BodyLink){0};
    index_body(collision, id);
}

void body_set_shape(Collision *collision, BodyId id, ColliderShape shape) {
    Body *body = body_at(collision, id);
    if (body->placed && !body_is_reshaped(body)) {
        body->old_shape = body->shape;
        body->reshaped_at = ++collision->clock;
    }
    Bounds core = shape.core;
    shape.core = (Bounds){CLAMP(core.left, -FAR, FAR), CLAMP(core.top, -FAR, FAR),
                          CLAMP(core.right, -FAR, FAR), CLAMP(core.bottom, -FAR, FAR)};
    body->shape = shape;
    index_body(collision, id);
}

void body_set_terrain(Collision *collision, BodyId id, Terrain *terrain) {
    Body *body = body_at(collision, id);
    BodyIds *terrains = &collision->terrains;
    if (body->terrain) {
        terrain_destroy(body->terrain);
        size_t at = terrains->count - 1;
        while (terrains->items[at] != id)
            at--;
        terrains->items[at] = terrains->items[--terrains->count];
    }
    body->terrain = terrain;
    if (terrain)
        *array_push(terrains) = id;
    index_body(collision, id);
}

Terrain *body_terrain(const Collision *collision, BodyId id) {
    return body_at(collision, id)->terrain;
}

void body_shift(Collision *collision, BodyId id, Point position, bool has_path) {
    Body *body = body_at(collision, id);
    position = (Point){CLAMP(position.x, -FAR, FAR), CLAMP(position.y, -FAR, FAR)};
    if (!body->placed) {
        body->placed = true;
        body->born = collision->tick;
        note_appearance(collision, body);
    } else if (position.x == body->position.x && position.y == body->position.y) {
        return;
    } else if (fabs(position.x - body->position.x) + fabs(position.y - body->position.y) > SLOP) {
        // Less is a child's position, which comes back through its parent's transform.
        if (has_path)
            note_step(collision, body);
        else if (body->steps[0].at)
            forget_steps(body);
    }
    body->position = position;
    if (body->born == collision->tick)
        body->path_start = position;
    index_body(collision, id);
}

void body_place(Collision *collision, BodyId id, Point position) {
    Body *body = body_at(collision, id);
    Point way = {fabs(position.x - body->position.x), fabs(position.y - body->position.y)};
    if (way.x + way.y == 0 && body->placed)
        return;
    // A teleported body that is static arrives only at the end of the tick, after the events.
    bool is_idle_sensor = body->traits.flags & BODY_SENSOR && !body->moved_at;
    body_shift(collision, id, position,
               !is_idle_sensor && body->jumped_at <= collision->old_events_found_at &&
                   body->born != collision->tick);
    if (way.x + way.y > SLOP) {
        body->floor = (BodyLink){0};
        body->assigned_at = body->steps[0].at;
    }
    Bounds own = collider_bounds(&body->shape);
    if (way.x > own.right - own.left || way.y > own.bottom - own.top)
        note_appearance(collision, body);
}

Point body_position(const Collision *collision, BodyId id) {
    return body_at(collision, id)->position;
}

void body_remove(Collision *collision, BodyId id) {
    if (!body_exists(collision, id))
        return;
    Body *body = body_at(collision, id);
    body->placed = false;
    forget_steps(body);
    body_set_terrain(collision, id, NULL);
    collision->listeners_changed |= body->in_listeners;
    collision->has_removed = true;
    array_free(&body->pins);
    *body = (Body){.in_listeners = body->in_listeners,
                   .in_riders = body->in_riders,
                   .in_swept = body->in_swept};
}

void body_jump(Collision *collision, BodyId id) {
    if (!body_exists(collision, id))
        return;
    Body *body = body_at(collision, id);
    forget_steps(body);
    note_appearance(collision, body);
    body->jumped_at = body->placed_at;
}
