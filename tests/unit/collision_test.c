// Queries and moves against brute force, with geometry that shares nothing with the module's.
#include "base/random.h"
#include "collision/collision.h"
#include "collision/pieces.h"
#include "support/check.h"
#include "support/extras.h"

enum { BODIES = 150, ALL_LAYERS = 7 };
#define TOLERANCE 1e-4

typedef struct Thing {
    bool exists;
    int layer;
    uint64_t serial;
    ColliderShape shape; // in the world
} Thing;

typedef struct Stage {
    Collision *collision;
    Random random;
    double middle, spread;
    uint64_t last_serial;
    Thing things[BODIES + 1];
} Stage;

// Negative inside.
static double apart(ColliderShape a, ColliderShape b) {
    double x = fmax(a.core.left - b.core.right, b.core.left - a.core.right);
    double y = fmax(a.core.top - b.core.bottom, b.core.top - a.core.bottom);
    return hypot(fmax(x, 0), fmax(y, 0)) + fmin(fmax(x, y), 0) - a.radius - b.radius;
}

// The distance is convex along a line, so a search by thirds finds its least.
static double nearest_approach(ColliderShape shape, Point motion, ColliderShape other) {
    double low = 0, high = 1;
    for (int i = 0; i < 60; i++) {
        double a = low + (high - low) / 3, b = high - (high - low) / 3;
        if (apart(collider_moved(&shape, (Point){motion.x * a, motion.y * a}), other) <
            apart(collider_moved(&shape, (Point){motion.x * b, motion.y * b}), other))
            high = b;
        else
            low = a;
    }
    return apart(collider_moved(&shape, (Point){motion.x * low, motion.y * low}), other);
}

static Point random_point(Stage *stage) {
    return (Point){stage->middle + random_real(&stage->random, -1, 1) * stage->spread,
                   random_real(&stage->random, -1, 1) * stage->spread - stage->middle};
}

static ColliderShape random_shape(Stage *stage) {
    double x = stage->spread * exp2(random_real(&stage->random, -9, -3));
    double y = stage->spread * exp2(random_real(&stage->random, -9, -3));
    return random_int(&stage->random, 0, 1) ? (ColliderShape){{-x, -y, x, y}, 0}
                                            : (ColliderShape){{0, 0, 0, 0}, x};
}

static Point random_motion(Stage *stage) {
    double length = stage->spread * exp2(random_real(&stage->random, -8, 2));
    bool is_level = random_int(&stage->random, 0, 3) == 0;
    return (Point){random_real(&stage->random, -length, length),
                   is_level ? 0 : random_real(&stage->random, -length, length)};
}

// Adds, changes or removes one body.
static void stir(Stage *stage) {
    BodyId id = (BodyId)random_int(&stage->random, 1, BODIES);
    Thing *thing = &stage->things[id];
    if (random_int(&stage->random, 0, 4) == 0) {
        body_remove(stage->collision, id);
        thing->exists = false;
        return;
    }
    ColliderShape shape = random_shape(stage);
    Point at = random_point(stage);
    *thing =
        (Thing){true, random_int(&stage->random, 0, 2),
                thing->exists ? thing->serial : ++stage->last_serial, collider_moved(&shape, at)};
    body_define(stage->collision, id,
                (BodyTraits){thing->serial, thing->layer, ALL_LAYERS, 0, 0.6});
    body_set_shape(stage->collision, id, shape);
    body_place(stage->collision, id, at);
}

// `check` returns whether its case was more than empty space, as a fair share must be.
static void run_cases(bool (*check)(Stage *), int rounds) {
    int telling = 0;
    for (int seed = 0; seed < 6; seed++) {
        Stage stage = {
            collision_create(), {(uint64_t)seed}, seed % 2 * 1e6, 100 << seed * 2, 0, {{0}}};
        for (int i = 0; i < BODIES * 2; i++)
            stir(&stage);
        for (int i = 0; i < rounds; i++) {
            stir(&stage);
            telling += check(&stage);
        }
        collision_destroy(stage.collision);
    }
    assert_true(telling > rounds / 2);
}

static bool check_query(Stage *stage) {
    ColliderShape shape = random_shape(stage);
    shape = collider_moved(&shape, random_point(stage));
    LayerMask mask = (LayerMask)random_int(&stage->random, 1, ALL_LAYERS);
    size_t count = collision_query(stage->collision, shape, mask);
    bool found[BODIES + 1] = {0};
    uint64_t serial = 0;
    for (size_t i = 0; i < count; i++) {
        BodyId id = collision_found(stage->collision, i);
        assert_true(stage->things[id].serial > serial);
        serial = stage->things[id].serial;
        found[id] = true;
    }
    for (int id = 1; id <= BODIES; id++) {
        const Thing *thing = &stage->things[id];
        double gap = thing->exists && mask >> thing->layer & 1 ? apart(shape, thing->shape) : 1;
        assert_true(found[id] ? gap < 0 : gap > -TOLERANCE);
    }
    return count > 0;
}

TEST(a_query_finds_what_overlaps_in_order) {
    run_cases(check_query, 3000);
}

static bool check_ray(Stage *stage) {
    Point from = random_point(stage), motion = random_motion(stage);
    ColliderShape start = {{from.x, from.y, from.x, from.y}, 0};
    Hit hit;
    double time = collision_ray(stage->collision, from, motion, ALL_LAYERS, true, &hit);
    Point way = {motion.x * time, motion.y * time};
    for (int id = 1; id <= BODIES; id++)
        if (stage->things[id].exists && apart(start, stage->things[id].shape) > 0)
            assert_true(nearest_approach(start, way, stage->things[id].shape) > -TOLERANCE);
    if (!hit.body)
        return false;
    ColliderShape other = stage->things[hit.body].shape, end = collider_moved(&start, way);
    assert_true(fabs(apart(end, other)) < TOLERANCE);
    assert_true(fabs(apart(collider_moved(&end, hit.normal), other) - 1) < TOLERANCE);
    return true;
}

TEST(a_ray_ends_on_the_first_surface) {
    run_cases(check_ray, 150);
}

static double least_gap(const Stage *stage, ColliderShape shape, Point motion) {
    double least = INFINITY;
    for (int id = 1; id <= BODIES; id++)
        if (stage->things[id].exists)
            least = fmin(least, motion.x == 0 && motion.y == 0
                                    ? apart(shape, stage->things[id].shape)
                                    : nearest_approach(shape, motion, stage->things[id].shape));
    return least;
}

static bool check_move(Stage *stage) {
    const BodyId id = BODIES + 1;
    ColliderShape shape = random_shape(stage);
    Point from = random_point(stage), motion = random_motion(stage), still = {0, 0};
    body_remove(stage->collision, id);
    body_define(stage->collision, id, (BodyTraits){++stage->last_serial, 0, ALL_LAYERS, 0, 0.6});
    body_set_shape(stage->collision, id, shape);
    body_place(stage->collision, id, from);
    MoveResult result;
    body_move(stage->collision, id, &(Move){.motion = motion}, &result);
    Point end = body_position(stage->collision, id);
    if (result.crushed) { // it began inside, with others in the way out
        assert_true(least_gap(stage, collider_moved(&shape, end), still) < 0);
        for (int i = 1; i <= BODIES; i++) {
            const Thing *thing = &stage->things[i];
            double before = fmin(apart(collider_moved(&shape, from), thing->shape), 0);
            assert_true(!thing->exists ||
                        apart(collider_moved(&shape, end), thing->shape) > before - TOLERANCE);
        }
        return false;
    }
    assert_true(least_gap(stage, collider_moved(&shape, end), still) > -TOLERANCE);
    if (least_gap(stage, collider_moved(&shape, from), still) < 0)
        return true;
    double gap = least_gap(stage, collider_moved(&shape, from), motion);
    assert_true(result.hit.body ? gap < 0 : gap > -TOLERANCE);
    assert_true(hypot(end.x - from.x, end.y - from.y) < hypot(motion.x, motion.y) + TOLERANCE);
    assert_true(result.hit.body || (end.x == from.x + motion.x && end.y == from.y + motion.y));
    return result.hit.body;
}

TEST(a_move_is_stopped_only_by_what_is_in_its_way_and_ends_no_deeper) {
    run_cases(check_move, 150);
}

static bool holds(const Point *corners, int count, Point p) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        Point a = corners[i], b = corners[(i + 1) % count];
        inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

TEST(pieces_cover_a_polygon_exactly) {
    Random random = {1};
    for (int round = 0; round < 200; round++) {
        Point corners[300];
        bool is_tangled = round % 3 == 0; // on whole numbers in every other such round
        int count = random_int(&random, 3, is_tangled || round % 7 ? 40 : 300);
        for (int i = 0; i < count; i++) {
            double angle = (round % 2 ? 2 : -2) * PI * i / count;
            double radius = round % 5 ? random_real(&random, 1, 8) : 8;
            corners[i] = (Point){radius * cos(angle), radius * sin(angle)};
            if (is_tangled)
                corners[i] = round % 2
                                 ? (Point){random_real(&random, -8, 8), random_real(&random, -8, 8)}
                                 : (Point){random_int(&random, -3, 3), random_int(&random, -3, 3)};
        }
        ConvexPieces pieces = {0};
        MapObject shape = {.shape = MAP_POLYGON, .points = corners, .point_count = count};
        assert_true(pieces_add(&pieces, &shape, false));
        for (int i = 0; i < 100; i++) {
            Point p = {random_real(&random, -8, 8), random_real(&random, -8, 8)};
            int covers = 0;
            for (size_t k = 0; k < pieces.count; k++) {
                Solid solid = {.corner_count = pieces.items[k].corner_count};
                memcpy(solid.corners, pieces.items[k].corners, sizeof solid.corners);
                solid_finish_polygon(&solid);
                covers += shape_overlaps(&(ColliderShape){{p.x, p.y, p.x, p.y}, 0}, &solid);
            }
            assert_int_equal(covers, holds(corners, count, p));
        }
        array_free(&pieces);
    }
}

TEST(a_polygon_with_too_many_crossings_is_refused) {
    Point star[101]; // each side crosses 98 others
    for (int i = 0; i < 101; i++)
        star[i] = (Point){99 * cos(1 + 2 * PI * i * 50 / 101), 99 * sin(1 + 2 * PI * i * 50 / 101)};
    ConvexPieces pieces = {0};
    MapObject shape = {.shape = MAP_POLYGON, .points = star, .point_count = 101};
    assert_false(pieces_add(&pieces, &shape, false));
    array_free(&pieces);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_finds_what_overlaps_in_order),
        cmocka_unit_test(a_ray_ends_on_the_first_surface),
        cmocka_unit_test(a_move_is_stopped_only_by_what_is_in_its_way_and_ends_no_deeper),
        cmocka_unit_test(pieces_cover_a_polygon_exactly),
        cmocka_unit_test(a_polygon_with_too_many_crossings_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
