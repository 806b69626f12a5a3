// The Vulkan backend's pixels against the reference's.
#include "base/memory.h"
#include "render/software/reference.h"
#include "support/extras.h"
#include "vulkan/rig.h"

static const Size SIZE = {211, 157};

TEST(opaque_scenes_are_exact) {
    Backend *backend = rig_backend(NULL, NULL);
    for (uint64_t seed = 0; seed < 6; seed++) {
        RandomScene scene = random_scene_create(seed, true);
        for (int quads = 0; quads < 400; quads = quads * 2 + 40) {
            Size size = {SIZE.width + quads, SIZE.height + (int)seed};
            assert_exact(backend, scene.atlas, random_scene_pass(&scene, size, quads, true));
        }
        for (uint32_t id = 0; id < 2; id++)
            backend->drop_texture(backend, id);
        random_scene_destroy(&scene);
    }
    backend->destroy(backend);
}

// Counts at each pixel the sprites that neither hide it nor leave it alone, since the last that hid
// it. Only those are rounded by the device.
static Pixels translucent_layers(const Atlas *atlas, const Pass *pass) {
    Pixels layers = pixels_create(pass->size.width, pass->size.height);
    Pixels alone = pixels_create(pass->size.width, pass->size.height);
    for (size_t i = 0; i < pass->sprite_count; i++) {
        Sprite sprite = pass->sprites[i];
        bool multiplies = sprite.blend != BLEND_ALPHA;
        sprite.blend = BLEND_ALPHA;
        reference_draw(&alone, &sprite, &atlas_texture(atlas, sprite.texture)->pixels);
        for (int y = sprite.top; y < sprite.bottom; y++) {
            for (int x = sprite.left; x < sprite.right; x++) {
                uint32_t *source = pixels_row(&alone, y) + x, *count = pixels_row(&layers, y) + x;
                *count = *source >> 24 == 255 && !multiplies ? 0 : *count + (*source != 0);
                *source = 0;
            }
        }
    }
    pixels_destroy(&alone);
    return layers;
}

static void assert_within_layers(Backend *backend, Atlas *atlas, const Pass *pass) {
    Pixels actual = rig_render(backend, atlas, pass), expected = reference_picture(atlas, pass);
    Pixels layers = translucent_layers(atlas, pass);
    for (int i = 0; i < actual.width * actual.height; i++) {
        for (int bit = 0; bit < 32; bit += 8) {
            int off = (int)(actual.data[i] >> bit & 255) - (int)(expected.data[i] >> bit & 255);
            if (abs(off) > (int)layers.data[i])
                fail_msg("(%d, %d) is %08x, expected %08x under %u layers", i % actual.width,
                         i / actual.width, actual.data[i], expected.data[i], layers.data[i]);
        }
    }
    pixels_destroy(&actual);
    pixels_destroy(&expected);
    pixels_destroy(&layers);
}

static void check_translucent_scenes(uint64_t seed, uint32_t opacity) {
    Backend *backend = rig_backend(NULL, NULL);
    RandomScene scene = random_scene_create(seed, false);
    for (int i = 0; i < 12; i++) {
        Pass pass = *random_scene_pass(&scene, SIZE, 150, false);
        pass.background &= opacity;
        assert_within_layers(backend, scene.atlas, &pass);
    }
    random_scene_destroy(&scene);
    backend->destroy(backend);
}

TEST(translucent_scenes_are_within_one_a_layer) {
    check_translucent_scenes(1, UINT32_MAX);
}

TEST(alpha_is_right_on_a_transparent_background) {
    check_translucent_scenes(3, 0);
}

// Opaque texels leave the blend nothing to round, so the filter and the edges must be exact.
TEST(each_feature_alone_is_exact) {
    static const struct {
        uint16_t flags;
        Affine placement;
        uint32_t color;
        float flash;
    } cases[] = {
        {0, {{1, 0}, {0, 1}, {-2.3, -1.6}}, 0xffffff, 0},
        {0, {{-1, 0}, {0, 1}, {70, 9}}, 0xffffff, 0},
        {0, {{1, 0}, {0, 2.9}, {70.3, 9.6}}, 0xffffff, 0},
        {0, {{1, 0}, {0.4, 1}, {70.3, 9.6}}, 0xffffff, 0},
        {0, {{1, 0.4}, {0, 1}, {70.3, 9.6}}, 0xffffff, 0},
        {SPRITE_LINEAR, {{1, 0}, {0, 1}, {70.3, 9.6}}, 0xffffff, 0},
        {SPRITE_LINEAR, {{3.7, 0}, {0, 2.9}, {70.3, 9.6}}, 0xffffff, 0},
        {SPRITE_LINEAR, {{3, 2}, {-2, 3}, {70.3, 9.6}}, 0xffffff, 0},
        {SPRITE_REPEAT, {{1, 0}, {0, 1}, {70, 9}}, 0xffffff, 0},
        {SPRITE_LINEAR | SPRITE_REPEAT, {{3.7, 0}, {0, 2.9}, {70.3, 9.6}}, 0xffffff, 0},
        {0, {{1, 0}, {0, 1}, {70, 9}}, 0x80ff33, 0},
        {0, {{1, 0}, {0, 1}, {70, 9}}, 0xffffff, 0.4f},
    };
    Backend *backend = rig_backend(NULL, NULL);
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    const AtlasImage *image = add_noise(atlas, 20, 20, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Region region = {image, {3, 2, 13, 11}, cases[i].flags, 0};
        Quad quad = {
            &region, cases[i].placement,
            cases[i].flags & SPRITE_REPEAT ? (Point){35, 30} : (Point){13, 11},
            (Paint){cases[i].color, 1, {.flash = cases[i].flash, .flash_color = 0x2080f0}, 0}};
        queue_begin(queue, SIZE, 0x123456, false);
        push_part(queue, SIZE, image, (Rect){0, 0, 20, 20}, 5, 5);
        queue_push(queue, &(SortKey){{0}}, &quad, (Rect){0, 0, SIZE.width, SIZE.height});
        assert_exact(backend, atlas, queue_end(queue));
    }
    queue_destroy(queue);
    atlas_destroy(atlas);
    backend->destroy(backend);
}

// Over black, the blend has nothing to round.
TEST(distance_fields_are_exact) {
    Backend *backend = rig_backend(NULL, NULL);
    RandomScene scene = random_scene_create(4, false);
    for (int i = 0; i < 150; i++) {
        Region region;
        Quad quad = random_scene_quad(&scene, SIZE, false, &region);
        region.flags |= SPRITE_DISTANCE;
        region.distance_range = (float)(1 + i % 16);
        queue_begin(scene.queue, SIZE, 0, false);
        queue_push(scene.queue, &(SortKey){{0}}, &quad, (Rect){0, 0, SIZE.width, SIZE.height});
        assert_exact(backend, scene.atlas, queue_end(scene.queue));
    }
    random_scene_destroy(&scene);
    backend->destroy(backend);
}

// Hair lines, sharp skews, and sprites far larger than the frame or their clip rectangle.
static Affine awkward_placement(Random *random, Size size) {
    Point at = {random_real(random, 0, size.width), 0};
    at.y = random_real(random, 0, size.height);
    double angle = random_real(random, -PI, PI), length = exp2(random_real(random, 0, 12));
    Affine placement = affine_make(at, angle, length, exp2(random_real(random, -6, 1)));
    double skew = random_int(random, 0, 1) * exp2(random_real(random, -3, 5));
    placement.y_axis.x += skew * placement.x_axis.x / length;
    placement.y_axis.y += skew * placement.x_axis.y / length;
    placement.origin = affine_apply(&placement, (Point){-4, -4});
    return placement;
}

TEST(slanted_sprites_cover_exactly_their_pixels) {
    enum { COUNT = 60 };
    Backend *backend = rig_backend(NULL, NULL);
    Atlas *atlas = atlas_create();
    Region region = {add_noise(atlas, 8, 8, 1), {0, 0, 8, 8}, 0, 0};
    Random random = {5};
    for (int round = 0; round < 20; round++) {
        Size size = round % 2 ? (Size){4000, 40} : (Size){400, 300};
        Rect clip = {round, round / 2, size.width - 3 * round, size.height - round};
        Sprite sprites[COUNT];
        Batch batch = {.material.texture = region.image->texture};
        while (batch.count < COUNT) {
            Quad quad = {&region, awkward_placement(&random, size), {8, 8}, PAINT_PLAIN};
            batch.count += quad_to_sprite(&quad, clip, false, &sprites[batch.count]);
        }
        assert_exact(backend, atlas,
                     &(Pass){size, 0xff000000, sprites, COUNT, &batch, .batch_count = 1});
    }
    atlas_destroy(atlas);
    backend->destroy(backend);
}

TEST(buffers_grow_to_200000_sprites) {
    static const int counts[] = {1, 16385, 65537, 200000, 3};
    Backend *backend = rig_backend(NULL, NULL);
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    const AtlasImage *image = add_noise(atlas, 7, 1, 1);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        queue_begin(queue, (Size){500, 400}, 0, false);
        for (int n = 0; n < counts[i]; n++)
            push_part(queue, (Size){500, 400}, image, (Rect){n % 7, 0, 1, 1}, n % 500, n / 500);
        const Pass *pass = queue_end(queue);
        assert_int_equal(pass->sprite_count, counts[i]);
        assert_exact(backend, atlas, pass);
    }
    queue_destroy(queue);
    atlas_destroy(atlas);
    backend->destroy(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opaque_scenes_are_exact),
        cmocka_unit_test(translucent_scenes_are_within_one_a_layer),
        cmocka_unit_test(alpha_is_right_on_a_transparent_background),
        cmocka_unit_test(each_feature_alone_is_exact),
        cmocka_unit_test(distance_fields_are_exact),
        cmocka_unit_test(slanted_sprites_cover_exactly_their_pixels),
        cmocka_unit_test(buffers_grow_to_200000_sprites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
