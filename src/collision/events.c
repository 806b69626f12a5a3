// Enter and leave events: the difference between this tick's overlaps and the last one's.
#include "collision/meetings.h"
#include "collision/search.h"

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

// Contacts come in order, so `*next_old` only advances, and what it passes has ended. So has one
// that held before and has since lasted only to the start of a path.
static void note_contact(Collision *collision, size_t *next_old, Contact contact, Meeting meeting) {
    const Contacts *old = &collision->old_contacts;
    while (*next_old < old->count && comes_before(&old->items[*next_old], &contact))
        note_leave(collision, &old->items[(*next_old)++]);
    if (*next_old < old->count && !comes_before(&contact, &old->items[*next_old])) {
        if (meeting.only_at_start)
            return;
        contact.announced = old->items[(*next_old)++].announced;
    }
    if (!contact.announced)
        *array_push(&collision->enters) =
            (SortItem){sort_key_of_number(meeting.time), (uint32_t)collision->contacts.count};
    *array_push(&collision->contacts) = contact;
}

// Adds the listener's meetings to the overlaps in `found`, whose indices become those of meetings.
static void merge_meetings(Collision *collision, BodyId id) {
    SortItems *found = &collision->found;
    for (size_t i = 0; i < found->count; i++)
        if (!body_at(collision, found->items[i].index)->has_path)
            meetings_add(collision, id, (Meeting){.other = found->items[i].index});
    found->count = 0;
    for (uint32_t at = body_at(collision, id)->first_meeting; at;) {
        const Meeting *meeting = &collision->meetings.items[at - 1];
        *array_push(found) = (SortItem){body_link(collision, meeting->other).serial, at - 1};
        at = meeting->next;
    }
    body_at(collision, id)->first_meeting = 0;
    sort_items(found->items, found->count, &collision->sort_scratch);
}

static void find_contacts(Collision *collision, size_t *next_old, BodyId id) {
    const Body *body = body_at(collision, id);
    const SortItems *found = &collision->found;
    collision->found.count = 0;
    if (!body->has_path) {
        ColliderShape shape = collider_moved(&body->shape, body->position);
        search_overlaps(collision, &shape, body->traits.mask, id);
    }
    bool has_meetings = body->first_meeting;
    if (has_meetings)
        merge_meetings(collision, id);
    for (size_t i = 0; i < found->count;) {
        SortItem item = found->items[i++];
        Meeting first =
            has_meetings ? collision->meetings.items[item.index] : (Meeting){.other = item.index};
        for (; i < found->count && found->items[i].key == item.key; i++) { // more tiles of one map
            const Meeting *next = &collision->meetings.items[found->items[i].index];
            first.time = MIN(first.time, next->time);
            first.only_at_start &= next->only_at_start;
        }
        Contact contact = {body_link(collision, id), {first.other, item.key}, false};
        note_contact(collision, next_old, contact, first);
    }
}

// All enters along one path come together and in its order, whichever side listens, so that a
// bullet that the first of them destroys reaches nothing behind.
static void order_enters(Collision *collision) {
    SortItems *enters = &collision->enters;
    sort_items(enters->items, enters->count, &collision->sort_scratch);
    for (size_t i = 0; i < enters->count; i++) {
        const Contact *contact = &collision->contacts.items[enters->items[i].index];
        bool is_passed = !body_at(collision, contact->listener.id)->has_path &&
                         body_at(collision, contact->other.id)->has_path;
        enters->items[i].key = is_passed ? contact->other.serial : contact->listener.serial;
    }
    sort_items(enters->items, enters->count, &collision->sort_scratch);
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

    meetings_find(collision);
    size_t next_old = 0;
    for (size_t i = 0; i < collision->listeners.count; i++) {
        BodyId id = collision->listeners.items[i];
        if (body_at(collision, id)->placed && !body_at(collision, id)->terrain)
            find_contacts(collision, &next_old, id);
    }
    while (next_old < old.count)
        note_leave(collision, &old.items[next_old++]);
    if (collision->meetings.count)
        order_enters(collision);
    meetings_clear(collision);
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
