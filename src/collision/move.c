// Move-and-slide.
#include "collision/depenetrate.h"
#include "collision/platformer.h"

static void slide(Mover *mover, Point motion, MoveResult *result) {
    Point wanted = motion;
    Hit hit;
    for (int i = 0; i < MOST_SLIDES && mover_advance(mover, &motion, &hit); i++) {
        result_note(result, mover->body, hit);
        motion = along_surface(motion, hit.normal);
        if (dot(motion, wanted) <= 0)
            break;
    }
}

static Point move_freely(Collision *collision, BodyId id, const Move *move, MoveResult *result) {
    Mover mover;
    mover_start(&mover, collision, id, move, 0, reach_of(move->motion));
    const Body *body = mover.body;
    if (mover.knows_near && !mover.near_count && !body->pins.count && !body->is_piled)
        return point_along(mover.at, move->motion, 1);
    bool is_free = mover_depenetrate(&mover, result);
    slide(&mover, move->motion, result);
    result->crushed = !is_free && mover_find_penetrations(&mover);
    return mover.at;
}

void body_move(Collision *collision, BodyId id, const Move *move, MoveResult *result) {
    Body *body = body_at(collision, id);
    *result = (MoveResult){0};
    Point end = body->terrain ? point_along(body->position, move->motion, 1)
                : body->traits.flags & BODY_PLATFORMER
                    ? platformer_move(collision, id, move, result)
                    : move_freely(collision, id, move, result);
    body_shift(collision, id, end);
    body->moved_at = ++collision->clock;
}
