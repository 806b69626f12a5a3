// Move-and-slide, walking on slopes, and riding.
#include "collision/mover.h"

enum { MOST_SLIDES = 16, MOST_WALKED_SLOPES = 256, MOST_STACKED = 64 };

// How far below a body a floor still holds it.
#define FOOTING (4 * SLOP)

static bool is_zero(Point motion) {
    return motion.x == 0 && motion.y == 0;
}

// Rise over run, of a floor.
static double grade_of(Point normal) {
    return fabs(normal.x / normal.y);
}

static double steepest_grade(const Body *body) {
    double cosine = body->traits.floor_cosine;
    return sqrt(1 - cosine * cosine) / cosine;
}

// Goes up to the first surface, and leaves the rest of the motion. False if there was none.
static bool advance(Mover *mover, Point *motion, Hit *hit) {
    Stop stop;
    if (is_zero(*motion))
        return false;
    if (!mover_sweep(mover, *motion, 2, &stop)) {
        mover->at = point_along(mover->at, *motion, 1);
        return false;
    }
    // Taken from the way made, a motion along a floor keeps its length exactly.
    *motion = (Point){motion->x - (stop.at.x - mover->at.x), motion->y - (stop.at.y - mover->at.y)};
    mover->at = stop.at;
    *hit = stop.hit;
    return true;
}

static Point along_surface(Point motion, Point normal) {
    return point_along(motion, normal, -dot(motion, normal));
}

void mover_slide(Mover *mover, Point motion, MoveResult *result) {
    Point wanted = motion;
    Hit hit;
    for (int i = 0; i < MOST_SLIDES && advance(mover, &motion, &hit); i++) {
        result_note(result, mover->body, hit);
        motion = along_surface(motion, hit.normal);
        if (dot(motion, wanted) <= 0)
            break;
    }
}

// On a floor only the level part of the motion counts, so nothing creeps downhill. Returns the
// steepest grade that was walked, or -1.
static double walk(Mover *mover, Point motion, MoveResult *result) {
    Point wanted = motion;
    double grade = -1;
    Hit hit;
    int slides = 0;
    for (int i = 0; i < MOST_WALKED_SLOPES && advance(mover, &motion, &hit); i++) {
        result_note(result, mover->body, hit);
        Point normal = hit.normal;
        if (normal.y <= -mover->body->traits.floor_cosine) {
            grade = MAX(grade, grade_of(normal));
            if (motion.x * wanted.x <= 0)
                break;
            motion.y = -motion.x * normal.x / normal.y;
            continue;
        }
        if (grade >= 0 || ++slides == MOST_SLIDES)
            break;
        Point slid = along_surface(motion, normal);
        bool climbs = normal.y < 0 && slid.y < MIN(motion.y, 0);
        motion = climbs ? (Point){0, motion.y} : slid;
        if (dot(motion, wanted) <= 0 && !climbs)
            break;
    }
    return grade;
}

// Finds the floor at the end of a move. A body that has gone `run` pixels along the ground follows
// it down as far as the slopes at either end explain, so it keeps to a hill but falls off a ledge.
static void find_footing(Mover *mover, double run, double grade, MoveResult *result) {
    Body *body = mover->body;
    Point down = {0, run * steepest_grade(body) + FOOTING};
    Stop floor, other;
    result->floor = 0;
    if (!mover_sweep(mover, down, -body->traits.floor_cosine, &floor))
        return;
    double drop = floor.at.y - mover->at.y;
    if (drop > run * MAX(grade, grade_of(floor.hit.normal)) + FOOTING ||
        (drop > FOOTING && mover_sweep(mover, (Point){0, drop - SLOP}, 2, &other)))
        return;
    if (drop > SLOP || floor.hit.normal.x == 0)
        mover->at = floor.at;
    result_note(result, body, floor.hit);
    body->floor_grade = grade_of(floor.hit.normal);
}

static void stand_on(Collision *collision, BodyId id, BodyId floor) {
    Body *body = body_at(collision, id);
    body->floor = body_link(collision, floor);
    body->floor_position = body_at(collision, floor)->position;
    if (floor)
        body->dropped_through = (BodyLink){0};
    if (floor && !body->in_riders) {
        body->in_riders = true;
        *array_push(&collision->riders) = id;
    }
}

static Bounds reach_of(Point motion) {
    return (Bounds){MIN(motion.x, 0), MIN(motion.y, 0), MAX(motion.x, 0), MAX(motion.y, 0)};
}

// How far the body's floor has gone without it.
static Point floor_lead(const Collision *collision, Body *body) {
    const Body *floor = body_linked(collision, body->floor);
    if (floor && !floor->jumped)
        return point_along(floor->position, body->floor_position, -1);
    body->floor = (BodyLink){0};
    return (Point){0, 0};
}

static void carry(Collision *collision, BodyId id, const Move *move) {
    Body *body = body_at(collision, id);
    Point lead = floor_lead(collision, body);
    if (is_zero(lead))
        return;
    Mover mover;
    mover_start(&mover, collision, id, move, body->floor.id, reach_of(lead));
    walk(&mover, lead, &(MoveResult){0});
    body->floor_position = body_at(collision, body->floor.id)->position;
    body_shift(collision, id, mover.at);
}

// The lowest body of a stack that lags behind its floor, or 0.
static BodyId lowest_laggard(const Collision *collision, BodyId id) {
    BodyId laggard = 0;
    for (int i = 0; i < MOST_STACKED && id; i++) {
        Body *body = body_at(collision, id);
        laggard = is_zero(floor_lead(collision, body)) ? laggard : id;
        id = body->floor.id;
    }
    return laggard;
}

BodyId collision_carry(Collision *collision, const Move *move) {
    BodyIds *riders = &collision->riders;
    while (collision->next_rider < riders->count) {
        BodyId id = riders->items[collision->next_rider];
        BodyId laggard = lowest_laggard(collision, id);
        if (laggard) {
            carry(collision, laggard, move);
            collision->next_rider += laggard == id;
            return laggard;
        }
        if (body_at(collision, id)->floor.id) {
            collision->next_rider++;
        } else {
            body_at(collision, id)->in_riders = false;
            riders->items[collision->next_rider] = riders->items[--riders->count];
        }
    }
    collision->next_rider = 0;
    return 0;
}

// A one-way body that was dropped through stays open until the next landing or jump, or a sinking
// one would catch the body again.
static BodyId open_floor(const Collision *collision, Body *body, const Move *move) {
    const Body *floor = body_linked(collision, body->floor);
    if (move->drops && floor && floor->traits.flags & BODY_ONE_WAY && !floor->terrain)
        body->dropped_through = body->floor;
    else if (move->motion.y < 0)
        body->dropped_through = (BodyLink){0};
    return body_linked(collision, body->dropped_through) ? body->dropped_through.id : 0;
}

// Standing on its own rider would make each carry the other for ever.
static bool is_above(const Collision *collision, BodyId id, BodyId other) {
    int height = 0;
    for (; id && id != other && height < MOST_STACKED; height++)
        id = body_at(collision, id)->floor.id;
    return id;
}

static Point move_platformer(Collision *collision, BodyId id, const Move *move,
                             MoveResult *result) {
    Body *body = body_at(collision, id);
    carry(collision, id, move);
    Point motion = move->motion;
    Bounds reach = reach_of(motion);
    reach.bottom += fabs(motion.x) * steepest_grade(body);
    Mover mover;
    mover_start(&mover, collision, id, move, open_floor(collision, body, move), reach);
    result->crushed = !mover_escape(&mover, result);

    double start_x = mover.at.x, grade = walk(&mover, motion, result);
    if (body->floor.id)
        grade = MAX(grade, body->floor_grade);
    if (motion.y >= 0 && grade >= 0)
        find_footing(&mover, fabs(mover.at.x - start_x), grade, result);
    else if (motion.y >= 0 || result->floor)
        find_footing(&mover, 0, 0, result);
    stand_on(collision, id, is_above(collision, result->floor, id) ? 0 : result->floor);
    return mover.at;
}

static Point move_freely(Collision *collision, BodyId id, const Move *move, MoveResult *result) {
    Mover mover;
    mover_start(&mover, collision, id, move, 0, reach_of(move->motion));
    if (mover.knows_near && !mover.near_count)
        return point_along(mover.at, move->motion, 1);
    result->crushed = !mover_escape(&mover, result);
    mover_slide(&mover, move->motion, result);
    return mover.at;
}

void body_move(Collision *collision, BodyId id, const Move *move, MoveResult *result) {
    Body *body = body_at(collision, id);
    *result = (MoveResult){0};
    Point end = body->terrain ? point_along(body->position, move->motion, 1)
                : body->traits.flags & BODY_PLATFORMER
                    ? move_platformer(collision, id, move, result)
                    : move_freely(collision, id, move, result);
    body_shift(collision, id, end);
    body->moved_at = ++collision->clock;
}
