// Enter and leave events: the difference between this tick's overlaps and the last one's.
#include "collision/body.h"

static void order_listeners(Collision *collision) {
    SortItems *sorting = &collision->sorting;
    sorting->count = 0;
    for (size_t i = 0; i < collision->listeners.count; i++) {
        BodyId id = collision->listeners.items[i];
        Body *body = body_at(collision, id);
        body->in_listeners = body->traits.flags & BODY_LISTENS;
        if (body->in_listeners)
            *array_push(sorting) = (SortItem){body->traits.serial, id};
    }
    sort_items(sorting->items, sorting->count, &collision->sort_scratch);
    collision->listeners.count = sorting->count;
    for (size_t i = 0; i < sorting->count; i++)
        collision->listeners.items[i] = sorting->items[i].index;
    collision->listeners_changed = false;
}

static void note_leave(Collision *collision, const Contact *contact) {
    if (contact->announced)
        *array_push(&collision->leaves) = (BodyEvent){contact->listener.id, contact->other.id, 0};
}

static bool comes_before(const Contact *a, const Contact *b) {
    return a->listener.serial != b->listener.serial ? a->listener.serial < b->listener.serial
                                                    : a->other.serial < b->other.serial;
}

// Contacts come in order, so `*next_old` only advances, and what it passes has ended.
static void note_contact(Collision *collision, size_t *next_old, Contact contact, uint64_t when) {
    const Contacts *old = &collision->old_contacts;
    while (*next_old < old->count && comes_before(&old->items[*next_old], &contact))
        note_leave(collision, &old->items[(*next_old)++]);
    if (*next_old < old->count && !comes_before(&contact, &old->items[*next_old]))
        contact.announced = old->items[(*next_old)++].announced;
    if (!contact.announced)
        *array_push(&collision->enters) = (SortItem){when, (uint32_t)collision->contacts.count};
    *array_push(&collision->contacts) = contact;
}

typedef struct Passage {
    Collision *collision;
    ColliderShape start, end;
    Point motion;
} Passage;

// Until the bodies are put in order, the key of each is the time at which it was met.
static bool note_passed(void *context, const Solid *solid) {
    const Passage *passage = context;
    Impact impact;
    if (shape_sweep(&passage->start, passage->motion, solid, &impact))
        *array_push(&passage->collision->sorting) =
            (SortItem){sort_key_of_number(impact.time), solid->body};
    else if (shape_overlaps(&passage->end, solid))
        *array_push(&passage->collision->sorting) = (SortItem){sort_key_of_number(0), solid->body};
    return true;
}

// Fills `found` with indices into `sorting`, by serial, and the earliest meeting of a body first.
static void search_passage(Collision *collision, BodyId id, Point motion) {
    const Body *body = body_at(collision, id);
    Passage passage = {collision, collider_moved(&body->shape, body->last_heard),
                       collider_moved(&body->shape, body->position), motion};
    SortItems *met = &collision->sorting, *found = &collision->found;
    met->count = found->count = 0;
    search_path(&(Search){collision, body->traits.mask, id, false, note_passed, &passage},
                collider_bounds(&passage.start), motion, &(double){1});
    sort_items(met->items, met->count, &collision->sort_scratch);
    for (size_t i = 0; i < met->count; i++)
        *array_push(found) =
            (SortItem){body_link(collision, met->items[i].index).serial, (uint32_t)i};
    sort_items(found->items, found->count, &collision->sort_scratch);
}

static void hear_passage(Collision *collision, size_t *next_old, BodyId id, Point motion) {
    search_passage(collision, id, motion);
    const SortItems *found = &collision->found;
    SortItems *sorting = &collision->sorting;
    size_t first = collision->enters.count;
    for (size_t i = 0; i < found->count; i++) {
        if (i > 0 && found->items[i].key == found->items[i - 1].key)
            continue;
        SortItem met = sorting->items[found->items[i].index];
        Contact contact = {body_link(collision, id), body_link(collision, met.index), false};
        note_contact(collision, next_old, contact, met.key);
    }
    if (collision->enters.count > first)
        sort_items(collision->enters.items + first, collision->enters.count - first,
                   &collision->sort_scratch);
}

static void hear(Collision *collision, size_t *next_old, BodyId id) {
    Body *body = body_at(collision, id);
    Point motion = point_along(body->position, body->last_heard, -1);
    if (body->traits.flags & BODY_SWEPT && !body->jumped && dot(motion, motion) > 0) {
        hear_passage(collision, next_old, id, motion);
    } else {
        ColliderShape shape = collider_moved(&body->shape, body->position);
        search_overlaps(collision, &shape, body->traits.mask, id);
        for (size_t i = 0; i < collision->found.count; i++) {
            SortItem other = collision->found.items[i];
            Contact contact = {body_link(collision, id), {other.index, other.key}, false};
            note_contact(collision, next_old, contact, 0);
        }
    }
    body->last_heard = body->position;
}

void collision_find_events(Collision *collision) {
    if (collision->listeners_changed)
        order_listeners(collision);
    Contacts old = collision->contacts;
    collision->contacts = collision->old_contacts;
    collision->old_contacts = old;
    collision->contacts.count = collision->leaves.count = collision->enters.count = 0;
    collision->next_event = 0;
    collision->has_removed = false;

    size_t next_old = 0;
    for (size_t i = 0; i < collision->listeners.count; i++) {
        BodyId id = collision->listeners.items[i];
        if (body_at(collision, id)->placed && !body_at(collision, id)->terrain)
            hear(collision, &next_old, id);
    }
    while (next_old < old.count)
        note_leave(collision, &old.items[next_old++]);
    for (size_t i = 0; i < collision->jumpers.count; i++)
        body_at(collision, collision->jumpers.items[i])->jumped = false;
    collision->jumpers.count = 0;
}

bool collision_find_ended_contacts(Collision *collision) {
    collision->leaves.count = collision->enters.count = collision->next_event = 0;
    if (!collision->has_removed)
        return false;
    collision->has_removed = false;
    size_t kept = 0;
    for (size_t i = 0; i < collision->contacts.count; i++) {
        Contact contact = collision->contacts.items[i];
        if (body_linked(collision, contact.listener) && body_linked(collision, contact.other))
            collision->contacts.items[kept++] = contact;
        else
            note_leave(collision, &contact);
    }
    collision->contacts.count = kept;
    return collision->leaves.count > 0;
}

bool collision_next_event(Collision *collision, BodyEvent *event) {
    size_t leaves = collision->leaves.count;
    if (collision->next_event < leaves) {
        *event = collision->leaves.items[collision->next_event++];
        return true;
    }
    while (collision->next_event < leaves + collision->enters.count) {
        SortItem entering = collision->enters.items[collision->next_event++ - leaves];
        Contact *contact = &collision->contacts.items[entering.index];
        if (body_linked(collision, contact->listener) && body_linked(collision, contact->other)) {
            contact->announced = true;
            *event = (BodyEvent){contact->listener.id, contact->other.id, true};
            return true;
        }
    }
    return false;
}
