// The inside of a Collision, shared by the files of this module.
#pragma once

#include "base/sort.h"
#include "collision/collision.h"

// A body that may have been removed since.
typedef struct BodyLink {
    BodyId id;
    uint64_t serial;
} BodyLink;

// A solid that held a crushed body at its last move, and the direction out of it.
typedef struct Pin {
    BodyLink by;
    Point normal;
} Pin;

typedef struct Body {
    ColliderShape shape;
    Point position;
    BodyTraits traits;
    Terrain *terrain;
    bool exists, placed;
    bool in_listeners, in_riders, in_swept;
    bool is_piled;           // it has been in several of its peers at once, and not free since
    bool has_path;           // it is swept and has moved; only within collision_find_events
    uint32_t first_path_hit; // index + 1 in Collision.path_hits; the same
    uint32_t born;           // the tick
    // Readings of Collision.clock: its last change of position, its last body_move, its last
    // body_jump, and when it last appeared somewhere: spawned, teleported, or assigned a position
    // clear of the old one.
    uint64_t shifted_at, moved_at, jumped_at, placed_at;
    Point last_step;  // that change of position
    Point path_start; // of a swept body: its position at the last collision_find_events

    BodyLink floor, dropped_through;
    Point floor_position; // when this body last kept up with it
    double floor_slope;
    ARRAY(Pin) pins;
} Body;

// A solid that the body in motion is inside.
typedef struct Penetration {
    Hit hit;      // with the direction out
    double depth; // in that direction
    double order; // the lowest is left first, and of equals the deepest
    bool blocks;  // the body may go no deeper
    bool pushes;  // the solid came to the body
    bool is_one_way;
} Penetration;

typedef ARRAY(Penetration) Penetrations;

// A listener and another body, of which at least one is swept and met the other on its path.
typedef struct PathHit {
    BodyId other;
    uint32_t next; // of the same listener; index + 1
    double time;   // as a fraction of the path
    bool only_at_start;
} PathHit;

typedef struct Contact {
    BodyLink listener, other;
    bool announced;
} Contact;

typedef ARRAY(Contact) Contacts;
typedef ARRAY(BodyId) BodyIds;

struct Collision {
    ARRAY(Body) bodies; // by id
    Index index;
    BodyIds terrains; // they are not in the index
    uint64_t clock, tiles_changed_at, events_found_at;
    uint32_t tick;

    Penetrations penetrations; // of the body in motion
    BodyIds riders;            // and some that were
    size_t next_rider;

    BodyIds listeners; // and some that were
    BodyIds swept;     // the same
    Index paths;       // of swept bodies; empty outside collision_find_events
    ARRAY(PathHit) path_hits;
    bool listeners_changed, has_removed;
    Contacts contacts, old_contacts; // by the serial of the listener, then of the other
    ARRAY(BodyEvent) leaves;
    SortItems enters; // index `contacts`
    size_t next_event;

    SortItems found, sort_scratch;
};

static inline Body *body_at(const Collision *collision, BodyId id) {
    return &collision->bodies.items[id];
}

static inline BodyLink body_link(const Collision *collision, BodyId id) {
    return (BodyLink){id, body_at(collision, id)->traits.serial};
}

// NULL if it is gone.
static inline Body *body_linked(const Collision *collision, BodyLink link) {
    Body *body = body_at(collision, link.id);
    return body->exists && body->traits.serial == link.serial ? body : NULL;
}

static inline ColliderShape body_shape(const Body *body) {
    return collider_moved(&body->shape, body->position);
}

static inline bool has_jumped(const Collision *collision, const Body *body) {
    return body->jumped_at > collision->events_found_at;
}

static inline Hit hit_on(const Solid *solid, Point normal) {
    return (Hit){solid->body, normal, solid->is_tile, solid->column, solid->row};
}

// As body_place, but the body stays on its floor.
void body_shift(Collision *collision, BodyId id, Point position);
