// The reference against the same ideas worked out in floating point.
#include "base/random.h"
#include "render/quad.h"
#include "render/software/reference.h"
#include "support/check.h"
#include "support/extras.h"

enum { SHIFT = 16, ONE = 1 << SHIFT, SIDE = 24, REGION_WIDTH = 5, REGION_HEIGHT = 3 };

// From 0 to 1.
static double channel(uint32_t pixel, int index) {
    return (pixel >> 8 * index & 255) / 255.0;
}

static void check_channel(uint32_t pixel, int index, double expected, double levels) {
    if (fabs(channel(pixel, index) - expected) * 255 > levels)
        fail_msg("channel %d of %08x should be %.3f", index, pixel, expected * 255);
}

static uint32_t random_premultiplied(Random *random) {
    int alpha = random_int(random, -40, 300);
    alpha = CLAMP(alpha, 0, 255);
    uint32_t pixel = alpha;
    for (int i = 0; i < 3; i++)
        pixel = pixel << 8 | random_int(random, 0, alpha);
    return pixel;
}

static uint32_t draw_texel(uint32_t texel, Sprite paint, uint32_t behind) {
    paint.right = paint.bottom = paint.region_width = paint.region_height = 1;
    paint.u_shift = paint.v_shift = SHIFT;
    reference_draw(&(Pixels){&behind, 1, 1, 1}, &paint, &(Pixels){&texel, 1, 1, 1});
    return behind;
}

TEST(blends_round_to_nearest) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        uint32_t front = random_premultiplied(&random), back = random_premultiplied(&random);
        uint32_t over = draw_texel(front, (Sprite){.tint = 0xffffffff}, back);
        uint32_t added = draw_texel(front, (Sprite){.tint = 0x00ffffff}, back);
        uint32_t multiplied =
            draw_texel(front, (Sprite){.tint = 0xffffffff, .blend = BLEND_MULTIPLY}, back);
        for (int c = 0; c < 4; c++) {
            double source = channel(front, c), behind = channel(back, c);
            double through = behind * (1 - channel(front, 3));
            check_channel(over, c, source + through, 0.5);
            check_channel(added, c, c == 3 ? behind : fmin(source + behind, 1), 1e-9);
            check_channel(multiplied, c, source * behind + through, 0.5);
        }
    }
}

TEST(tint_and_flash_round_to_nearest) {
    Random random = {2};
    for (int i = 0; i < 20000; i++) {
        uint32_t texel = random_premultiplied(&random), tint = (uint32_t)random_bits(&random);
        uint32_t flash = (uint32_t)random_bits(&random) & ~tint & 0xffffff;
        uint32_t shaded = draw_texel(texel, (Sprite){.tint = tint, .flash = flash}, 0);
        for (int c = 0; c < 4; c++)
            check_channel(
                shaded, c,
                channel(texel, c) * channel(tint, c) + channel(texel, 3) * channel(flash, c), 0.5);
    }
}

static double texel_channel(const Sprite *sprite, const Pixels *texture, double x, double y,
                            int c) {
    if (sprite->flags & SPRITE_REPEAT) {
        x -= floor(x / REGION_WIDTH) * REGION_WIDTH;
        y -= floor(y / REGION_HEIGHT) * REGION_HEIGHT;
    }
    int column = sprite->region_x + (int)fmax(0, fmin(x, REGION_WIDTH - 1));
    int row = sprite->region_y + (int)fmax(0, fmin(y, REGION_HEIGHT - 1));
    return channel(pixels_row(texture, row)[column], c);
}

// The linear filter as a tent over the centres of the texels.
static double expected_channel(const Sprite *sprite, const Pixels *texture, int dx, int dy, int c) {
    double u = (sprite->u.start + dx * sprite->u.step_x + dy * sprite->u.step_y) / (double)ONE;
    double v = (sprite->v.start + dx * sprite->v.step_x + dy * sprite->v.step_y) / (double)ONE;
    if (sprite->flags & SPRITE_SLANTED &&
        (u < 0 || u >= REGION_WIDTH || v < 0 || v >= REGION_HEIGHT))
        return 0;
    if (!(sprite->flags & SPRITE_LINEAR))
        return texel_channel(sprite, texture, floor(u), floor(v), c);
    double sum = 0;
    for (int y = (int)floor(v) - 1; y <= v + 1; y++)
        for (int x = (int)floor(u) - 1; x <= u + 1; x++)
            sum += fmax(0, 1 - fabs(x + 0.5 - u)) * fmax(0, 1 - fabs(y + 0.5 - v)) *
                   texel_channel(sprite, texture, x, y, c);
    return sum;
}

static Gradient random_gradient(Random *random, int size, int grain) {
    Gradient gradient = {.limit = size * ONE};
    gradient.start = random_int(random, -ONE, (size + 1) * ONE) / grain * grain;
    gradient.step_x = random_int(random, -ONE / 2, ONE / 2) / grain * grain;
    gradient.step_y = random_int(random, -ONE / 2, ONE / 2) / grain * grain;
    return gradient;
}

// The region lies among other texels, and the box among pixels that must stay clear.
static void check_sampling(Random *random, uint16_t flags, int grain, double levels) {
    uint32_t texels[SIDE * SIDE], pixels[SIDE * SIDE] = {0};
    for (int i = 0; i < SIDE * SIDE; i++)
        texels[i] = random_premultiplied(random);
    Pixels texture = {texels, SIDE, SIDE, SIDE};
    Sprite sprite = {.left = 2,
                     .top = 3,
                     .right = SIDE - 1,
                     .bottom = SIDE - 2,
                     .region_x = 4,
                     .region_y = 7,
                     .region_width = REGION_WIDTH,
                     .region_height = REGION_HEIGHT,
                     .tint = 0xffffffff,
                     .u_shift = SHIFT,
                     .v_shift = SHIFT,
                     .flags = flags};
    sprite.u = random_gradient(random, REGION_WIDTH, grain);
    sprite.v = random_gradient(random, REGION_HEIGHT, grain);
    reference_draw(&(Pixels){pixels, SIDE, SIDE, SIDE}, &sprite, &texture);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        if (x < sprite.left || x >= sprite.right || y < sprite.top || y >= sprite.bottom)
            assert_int_equal(pixels[i], 0);
        else
            for (int c = 0; c < 4; c++)
                check_channel(
                    pixels[i], c,
                    expected_channel(&sprite, &texture, x - sprite.left, y - sprite.top, c),
                    levels);
    }
}

static void check_filter(uint16_t filter, int grain, double levels) {
    static const uint16_t shapes[] = {0, SPRITE_REPEAT, SPRITE_SLANTED};
    Random random = {3};
    for (int i = 0; i < 30; i++)
        check_sampling(&random, filter | shapes[i % 3], grain, levels);
}

TEST(the_nearest_filter_takes_the_texel_under_the_point) {
    check_filter(0, 1, 0);
    check_filter(0, ONE / 8, 0); // often exactly on an edge
}

// Two roundings of half a level; and between 256ths of a texel, half a level more for each axis.
TEST(the_linear_filter_is_bilinear) {
    check_filter(SPRITE_LINEAR, ONE / 256, 1.001);
    check_filter(SPRITE_LINEAR, 1, 2);
}

// The field of a straight edge down the middle, in two channels; the third and alpha are noise.
static void check_edge(Random *random, double scale, double rotation, Paint paint) {
    enum { RANGE = 15, TEXELS = 16 }; // 17 levels to a texel, so the field is exact
    uint32_t texels[TEXELS * TEXELS], pixels[SIDE * SIDE] = {0};
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        uint32_t noisy = 0xff000000 | 0xffu << 8 * ((int)scale % 3);
        texels[i] = (i % TEXELS * 0x111111u & ~noisy) | ((uint32_t)random_bits(random) & noisy);
    }
    Rect all = {0, 0, TEXELS, TEXELS};
    Region region = {&(AtlasImage){0, all}, all, SPRITE_DISTANCE, RANGE};
    Affine place = affine_make((Point){SIDE / 2.0 + 0.3, SIDE / 2.0}, rotation, scale, scale);
    place.origin = affine_apply(&place, (Point){-TEXELS / 2.0 + paint.grow, -TEXELS / 2.0});
    Sprite sprite;
    assert_true(quad_to_sprite(&(Quad){&region, place, {TEXELS, TEXELS}, paint},
                               (Rect){0, 0, SIDE, SIDE}, false, &sprite));
    reference_draw(&(Pixels){pixels, SIDE, SIDE, SIDE}, &sprite,
                   &(Pixels){texels, TEXELS, TEXELS, TEXELS});
    for (int y = SIDE / 2 - 3; y < SIDE / 2 + 3; y++) {
        for (int x = SIDE / 2 - 3; x < SIDE / 2 + 3; x++) {
            double inside_px =
                (x + 0.2 - SIDE / 2.0) * cos(rotation) + (y + 0.5 - SIDE / 2.0) * sin(rotation);
            double cover = 0.5 + inside_px;
            for (int c = 0; c < 4; c++) // positions are rounded to a 256th of a texel
                check_channel(pixels[y * SIDE + x], c, CLAMP(cover, 0, 1), 2 + scale * 0.6);
        }
    }
}

TEST(a_distance_field_has_an_edge_one_pixel_wide) {
    Random random = {4};
    for (int i = 0; i < 300; i++) {
        Paint paint = PAINT_PLAIN;
        paint.grow = i % 2 ? (float)random_real(&random, -2, 2) : 0;
        double scale = exp2(random_real(&random, 0, 5));
        check_edge(&random, scale, i % 5 ? random_real(&random, -PI, PI) : 0, paint);
    }
}

TEST(the_ends_of_a_distance_field_stay_clear_and_solid) {
    Random random = {5};
    Rect one = {0, 0, 1, 1};
    for (int i = 0; i < 5000; i++) {
        Region region = {&(AtlasImage){0, one}, one, SPRITE_DISTANCE, 0};
        region.distance_range = (float)exp2(random_real(&random, -4, 12));
        Quad quad = {&region, AFFINE_IDENTITY, {1, 1}, PAINT_PLAIN};
        quad.paint.grow = (float)random_real(&random, -9, 9);
        Sprite sprite;
        assert_true(quad_to_sprite(&quad, one, false, &sprite));
        assert_int_equal(draw_texel(0xff000000, sprite, 0), 0);
        assert_int_equal(draw_texel(0x00ffffff, sprite, 0), 0xffffffff);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_round_to_nearest),
        cmocka_unit_test(tint_and_flash_round_to_nearest),
        cmocka_unit_test(the_nearest_filter_takes_the_texel_under_the_point),
        cmocka_unit_test(the_linear_filter_is_bilinear),
        cmocka_unit_test(a_distance_field_has_an_edge_one_pixel_wide),
        cmocka_unit_test(the_ends_of_a_distance_field_stay_clear_and_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
