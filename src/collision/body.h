// The inside of a Collision, shared by the files of this module.
#pragma once

#include "base/sort.h"
#include "collision/collision.h"

// A body that may have been removed since.
typedef struct BodyLink {
    BodyId id;
    uint64_t serial;
} BodyLink;

typedef struct Body {
    ColliderShape shape;
    Point position;
    BodyTraits traits;
    Terrain *terrain;
    bool exists, placed, jumped;
    uint32_t born; // the tick
    bool in_listeners, in_riders;
    // Readings of Collision.clock: its last change of place, and its last body_move.
    uint64_t shifted_at, moved_at;
    double rise;      // of that change
    Point last_heard; // its position at the last collision_find_events

    BodyLink floor, dropped_through;
    Point floor_position; // when this body last kept up with it
    double floor_grade;
} Body;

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
    uint64_t clock;
    uint32_t tick;

    BodyIds riders; // and some that were
    size_t next_rider;

    BodyIds listeners; // and some that were
    BodyIds jumpers;
    bool listeners_changed, has_removed;
    Contacts contacts, old_contacts; // by the serial of the listener, then of the other
    ARRAY(BodyEvent) leaves;
    SortItems enters; // index `contacts`
    size_t next_event;

    SortItems found, sorting, sort_scratch;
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

static inline Hit hit_on(const Solid *solid, Point normal) {
    return (Hit){solid->body, normal, solid->is_tile, solid->column, solid->row};
}

// collision.c
// As body_place, but the body stays on its floor.
void body_shift(Collision *collision, BodyId id, Point position);

// search.c
typedef struct Search {
    const Collision *collision;
    Mask mask;
    BodyId except;
    bool skips_sensors;
    SolidVisitor *visit; // ending the search within a terrain ends it only for that one
    void *context;
} Search;

void search_area(const Search *search, Bounds area);
// Visits, perhaps more than once, all that `start` touches on its way up to the fraction `*until`
// of the motion, which the visitor may lower.
void search_path(const Search *search, Bounds start, Point motion, const double *until);
// Fills `found` with the bodies that overlap, by serial.
void search_overlaps(Collision *collision, const ColliderShape *shape, Mask mask, BodyId except);
