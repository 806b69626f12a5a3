// The integers of a sprite, against floating-point geometry.
#include "base/memory.h"
#include "base/random.h"
#include "render/quad.h"
#include "support/check.h"
#include "support/extras.h"

enum { SIDE_PX = 96, TEXELS = 16 };
#define DOUBT_PX 0.01 // a centre this near an edge may go either way

static const AtlasImage IMAGE = {0, {1, 1, TEXELS, TEXELS}};
static const Region REGION = {&IMAGE, {0, 0, TEXELS, TEXELS}, 0, 0};

typedef struct Placing {
    Point origin;
    double rotation, scale_x, scale_y;
} Placing;

static Placing random_placing(Random *random, int round) {
    Placing placing;
    placing.origin.x = random_real(random, -20, SIDE_PX + 20);
    placing.origin.y = random_real(random, -20, SIDE_PX + 20);
    placing.rotation = round % 3 ? random_real(random, -PI, PI) : random_int(random, 0, 3) * PI / 2;
    placing.scale_x = random_real(random, 0.2, 5) * (round % 2 ? 1 : -1);
    placing.scale_y = random_real(random, 0.2, 5);
    return placing;
}

// A quad that does not show gives a sprite with an empty box.
static Sprite sprite_of(Placing placing) {
    Affine to_frame =
        affine_make(placing.origin, placing.rotation, placing.scale_x, placing.scale_y);
    Quad quad = {&REGION, to_frame, {TEXELS, TEXELS}, PAINT_PLAIN};
    Sprite sprite;
    bool shows = quad_to_sprite(&quad, (Rect){0, 0, SIDE_PX, SIDE_PX}, false, &sprite);
    return shows ? sprite : (Sprite){0};
}

static int32_t gradient_at(const Sprite *sprite, Gradient gradient, int x, int y) {
    return gradient.start + (x - sprite->left) * gradient.step_x +
           (y - sprite->top) * gradient.step_y;
}

static bool covers(const Sprite *sprite, int x, int y) {
    if (x < sprite->left || x >= sprite->right || y < sprite->top || y >= sprite->bottom)
        return false;
    int32_t u = gradient_at(sprite, sprite->u, x, y), v = gradient_at(sprite, sprite->v, x, y);
    return !(sprite->flags & SPRITE_SLANTED) ||
           (u >= 0 && u < sprite->u.limit && v >= 0 && v < sprite->v.limit);
}

static Point texel_at(Placing placing, int x, int y) {
    double dx = x + 0.5 - placing.origin.x, dy = y + 0.5 - placing.origin.y;
    double sine = sin(placing.rotation), cosine = cos(placing.rotation);
    return (Point){(dx * cosine + dy * sine) / placing.scale_x,
                   (dy * cosine - dx * sine) / placing.scale_y};
}

// How far a texel lies inside a square of `side` texels; negative outside.
static double depth_px(Placing placing, Point texel, double side) {
    return MIN(MIN(texel.x, side - texel.x) * fabs(placing.scale_x),
               MIN(texel.y, side - texel.y) * placing.scale_y);
}

TEST(a_pixel_is_covered_when_its_centre_is_inside_and_shows_the_texel_there) {
    Random random = {1};
    for (int round = 0; round < 600; round++) {
        Placing placing = random_placing(&random, round);
        Sprite sprite = sprite_of(placing);
        for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
            int x = i % SIDE_PX, y = i / SIDE_PX;
            Point texel = texel_at(placing, x, y);
            double depth = depth_px(placing, texel, TEXELS);
            if (fabs(depth) > DOUBT_PX)
                assert_int_equal(covers(&sprite, x, y), depth > 0);
            if (depth > DOUBT_PX) {
                double u = ldexp(gradient_at(&sprite, sprite.u, x, y), -sprite.u_shift);
                double v = ldexp(gradient_at(&sprite, sprite.v, x, y), -sprite.v_shift);
                assert_true(fabs(u - texel.x) < 1.0 / 256 && fabs(v - texel.y) < 1.0 / 256);
            }
        }
    }
}

// Every other round puts edges through the centres of pixels, where a gap is most likely.
TEST(neighbours_leave_no_gap_and_upright_ones_do_not_overlap) {
    Random random = {2};
    for (int round = 0; round < 600; round++) {
        Placing whole = random_placing(&random, round / 2);
        if (round % 2)
            whole = (Placing){{floor(whole.origin.x) + 0.5, floor(whole.origin.y) + 0.5},
                              atan2(random_int(&random, -4, 4), 3),
                              5.0 / 4,
                              5.0 / 4};
        Affine axes = affine_make(whole.origin, whole.rotation, whole.scale_x, whole.scale_y);
        Sprite tiles[9];
        for (int i = 0; i < 9; i++) {
            Placing tile = whole;
            int column = i % 3, row = i / 3;
            tile.origin = affine_apply(&axes, (Point){column * TEXELS, row * TEXELS});
            tiles[i] = sprite_of(tile);
        }
        bool upright = fabs(sin(2 * whole.rotation)) < 1e-9;
        for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
            int x = i % SIDE_PX, y = i / SIDE_PX, layers = 0;
            if (depth_px(whole, texel_at(whole, x, y), 3 * TEXELS) <= DOUBT_PX)
                continue;
            for (int j = 0; j < 9; j++)
                layers += covers(&tiles[j], x, y);
            assert_in_range(layers, 1, upright ? 1 : 4);
        }
    }
}

TEST(a_quad_with_no_area_or_no_place_does_not_show) {
    const Placing placings[] = {
        {{NAN, 0}, 0, 1, 1}, {{0, INFINITY}, 1, 1, 1}, {{9, 9}, NAN, 1, 1},
        {{9, 9}, 1, 0, 1},   {{9, 9}, 0, 1, NAN},      {{1e300, 9}, 0, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(placings); i++)
        assert_int_equal(sprite_of(placings[i]).right, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_is_covered_when_its_centre_is_inside_and_shows_the_texel_there),
        cmocka_unit_test(neighbours_leave_no_gap_and_upright_ones_do_not_overlap),
        cmocka_unit_test(a_quad_with_no_area_or_no_place_does_not_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
