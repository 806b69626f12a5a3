// Every instruction set and thread count gives the reference's bytes.
#include <string.h>

#include "render/software/reference.h"
#include "render/software/software.h"
#include "software/scenes.h"
#include "support/check.h"

// Those that this processor runs, best first, then NULL.
static const char *kernels_name(size_t index) {
    static const char *const NAMES[] = {"avx512", "avx2", "sse2", "neon", "reference", NULL};
    static const CpuFeature NEEDS[] = {CPU_AVX512, CPU_AVX2, CPU_SSE2, CPU_NEON};
    for (size_t i = 0;; i++)
        if ((i >= COUNT_OF(NEEDS) || cpu_has(NEEDS[i])) && index-- == 0)
            return NAMES[i];
}

// Passes an atlas's changes on to a backend for each set of kernels and thread count.
typedef struct Panel {
    Backend relay;
    ARRAY(Backend *) backends;
} Panel;

static bool relay_write(Backend *relay, const Texture *texture, Rect changed, Error *error) {
    Panel *panel = (Panel *)relay;
    for (size_t i = 0; i < panel->backends.count; i++) {
        Backend *backend = panel->backends.items[i];
        assert_true(backend->write_texture(backend, texture, changed, error));
    }
    return true;
}

static void relay_drop(Backend *relay, uint32_t id) {
    Panel *panel = (Panel *)relay;
    for (size_t i = 0; i < panel->backends.count; i++)
        panel->backends.items[i]->drop_texture(panel->backends.items[i], id);
}

static Backend *create(const char *kernels, int threads) {
    Error error;
    Backend *backend = software_create(NULL, &(SoftwareOptions){kernels, threads}, &error);
    assert_non_null(backend);
    return backend;
}

static Panel panel_create(void) {
    Panel panel = {.relay = {.write_texture = relay_write, .drop_texture = relay_drop}};
    // The last name is the reference's.
    for (size_t i = 0; kernels_name(i + 1); i++)
        for (int threads = 1; threads <= 3; threads++)
            *array_push(&panel.backends) = create(kernels_name(i), threads);
    return panel;
}

static void panel_destroy(Panel *panel) {
    for (size_t i = 0; i < panel->backends.count; i++)
        panel->backends.items[i]->destroy(panel->backends.items[i]);
    array_free(&panel->backends);
}

static void panel_check(Panel *panel, Atlas *atlas, const Pass *pass) {
    Error error;
    assert_true(atlas_flush(atlas, &panel->relay, &error));
    Pixels expected = reference_picture(atlas, pass);
    Pixels actual = pixels_create(expected.width, expected.height);
    for (size_t i = 0; i < panel->backends.count; i++) {
        Backend *backend = panel->backends.items[i];
        assert_true(backend->render(backend, &(Frame){pass, 1}, &error));
        assert_true(backend->read(backend, &actual, &error));
        if (!pictures_match(&actual, &expected))
            fail_msg("%s differs from the reference", backend->device);
    }
    pixels_destroy(&actual);
    pixels_destroy(&expected);
}

static void check_scenes(SceneKind kind, int seeds) {
    Panel panel = panel_create();
    for (int seed = 0; seed < seeds; seed++) {
        TestScene scene = test_scene_create(kind, seed);
        panel_check(&panel, scene.random.atlas, &scene.pass);
        test_scene_destroy(&scene);
    }
    panel_destroy(&panel);
}

TEST(mixed_sprites_in_frames_of_odd_sizes) {
    check_scenes(SCENE_MIXED, 18);
}

TEST(crowds_in_which_most_is_hidden) {
    check_scenes(SCENE_CROWD, 4);
    check_scenes(SCENE_SOLID, 2);
}

TEST(thousands_of_specks) {
    check_scenes(SCENE_SPECKS, 1);
}

TEST(gradients_that_leave_their_regions) {
    check_scenes(SCENE_GRADIENTS, 10);
}

// Every texel has the alpha `most`, which is one less than a power of two.
static const AtlasImage *add_noise(Atlas *atlas, Random *random, Size size, int most) {
    Pixels pixels = pixels_create(size.width, size.height);
    for (int i = 0; i < size.width * size.height; i++)
        pixels.data[i] = (uint32_t)most << 24 | ((uint32_t)random_bits(random) & most * 0x010101u);
    const AtlasImage *image = atlas_add(atlas, &pixels);
    pixels_destroy(&pixels);
    return image;
}

static void push_image(Queue *queue, Size size, const AtlasImage *image, Point at, Point scale) {
    Region region = {image, {0, 0, image->rect.width, image->rect.height}, 0, 0};
    Quad quad = {&region,
                 affine_make(at, 0, scale.x, scale.y),
                 {region.rect.width, region.rect.height},
                 PAINT_PLAIN};
    queue_push(queue, &(SortKey){{0}}, &quad, (Rect){0, 0, size.width, size.height});
}

// Hiding has much to gain, but runs out of room before it is through the veils.
TEST(many_veils_over_a_deep_stack) {
    Panel panel = panel_create();
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    Random random = {1};
    const AtlasImage *veil = add_noise(atlas, &random, (Size){90, 90}, 3);
    const AtlasImage *wall = add_noise(atlas, &random, (Size){90, 90}, 255);
    queue_begin(queue, (Size){64, 64}, 0x204080, false);
    for (int i = 0; i < 600; i++)
        push_image(queue, (Size){64, 64}, i < 550 ? wall : veil, (Point){-(i % 23), -(i % 19)},
                   (Point){1, 1});
    panel_check(&panel, atlas, queue_end(queue));
    queue_destroy(queue);
    atlas_destroy(atlas);
    panel_destroy(&panel);
}

TEST(sprites_over_many_tiles_keep_their_place_among_small_ones) {
    Panel panel = panel_create();
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    Random random = {2};
    const AtlasImage *image = add_noise(atlas, &random, (Size){8, 8}, 127);
    queue_begin(queue, (Size){FRAME_MAX_SIZE, 3}, 0, false);
    for (int i = 0; i < 300; i++) {
        Point at = {random_real(&random, -500, FRAME_MAX_SIZE), -1};
        push_image(queue, (Size){FRAME_MAX_SIZE, 3}, image, at, (Point){i % 3 ? 12 : 200, 1});
    }
    panel_check(&panel, atlas, queue_end(queue));
    queue_destroy(queue);
    atlas_destroy(atlas);
    panel_destroy(&panel);
}

// Many times over, so that hiding is at work.
static void check_images(Panel *panel, Atlas *atlas, const AtlasImage *back,
                         const AtlasImage *front) {
    Queue *queue = queue_create();
    queue_begin(queue, (Size){70, 30}, 0, false);
    for (int i = 0; i < 30; i++)
        push_image(queue, (Size){70, 30}, i % 2 ? front : back, (Point){i % 7, i % 5},
                   (Point){1, 1});
    panel_check(panel, atlas, queue_end(queue));
    queue_destroy(queue);
}

TEST(textures_grow_change_and_go) {
    Panel panel = panel_create();
    Atlas *atlas = atlas_create();
    Random random = {3};
    const AtlasImage *kept = add_noise(atlas, &random, (Size){60, 20}, 255);
    const AtlasImage *wide = add_noise(atlas, &random, (Size){PAGE_SIZE_PX + 9, 20}, 255);
    check_images(&panel, atlas, kept, wide);

    // One is as wide as a page and one as tall, so they cannot share one.
    const AtlasImage *flat = add_noise(atlas, &random, (Size){PAGE_SIZE_PX - 2, 30}, 255);
    const AtlasImage *tall = add_noise(atlas, &random, (Size){9, PAGE_SIZE_PX - 2}, 255);
    assert_int_equal(atlas_texture(atlas, kept->texture)->pixels.height, 2 * PAGE_SIZE_PX);
    check_images(&panel, atlas, kept, tall);

    // Translucent texels take the place of opaque ones, and a texture's id is used again.
    uint32_t dropped = wide->texture;
    atlas_remove(atlas, wide);
    atlas_remove(atlas, flat);
    atlas_tidy(atlas);
    check_images(&panel, atlas, kept, add_noise(atlas, &random, (Size){60, 20}, 63));
    wide = add_noise(atlas, &random, (Size){PAGE_SIZE_PX + 99, 25}, 63);
    assert_int_equal(wide->texture, dropped);
    check_images(&panel, atlas, kept, wide);
    atlas_destroy(atlas);
    panel_destroy(&panel);
}

TEST(the_reference_can_be_chosen) {
    Panel panel = {.relay = {.write_texture = relay_write}};
    Backend *backend = *array_push(&panel.backends) = create("reference", 4);
    assert_string_equal(backend->name, "software");
    assert_string_equal(backend->device, "reference, 1 thread");
    TestScene scene = test_scene_create(SCENE_MIXED, 1);
    panel_check(&panel, scene.random.atlas, &scene.pass);
    test_scene_destroy(&scene);
    panel_destroy(&panel);
}

TEST(unknown_kernels_are_an_error_that_lists_the_choices) {
    Error error;
    assert_null(software_create(NULL, &(SoftwareOptions){"mmx", 0}, &error));
    assert_non_null(strstr(error.message, "\"mmx\""));
    assert_non_null(strstr(error.message, "reference"));
    assert_non_null(strstr(error.message, kernels_name(0)));
}

// The noise has colours above their alpha, as light on a canvas does.
static void check_drawing_over(Backend *backend, const TestScene *scene) {
    const Pass *pass = &scene->pass;
    Pixels expected = pixels_create(pass->size.width, pass->size.height);
    Pixels actual = pixels_create(expected.width, expected.height);
    for (int i = 0; i < expected.width * expected.height; i++)
        expected.data[i] = actual.data[i] = (uint32_t)random_mix(i);
    Rect area = {0};
    for (size_t i = 0; i < pass->sprite_count; i++) {
        const Sprite *sprite = &pass->sprites[i];
        reference_draw(&expected, sprite,
                       &atlas_texture(scene->random.atlas, sprite->texture)->pixels);
        area = rect_union(area, (Rect){sprite->left, sprite->top, sprite->right - sprite->left,
                                       sprite->bottom - sprite->top});
    }
    software_rasterise(backend, pass, scene->random.atlas, &actual, &area);
    assert_true(pictures_match(&actual, &expected));
    pixels_destroy(&actual);
    pixels_destroy(&expected);
}

TEST(sprites_can_go_over_what_a_canvas_holds) {
    for (size_t i = 0; kernels_name(i); i++) {
        Backend *backend = create(kernels_name(i), 2);
        for (int seed = 0; seed < 8; seed++) {
            TestScene scene = {.random = random_scene_create(seed, seed == 0)};
            scene.pass = *random_scene_pass(&scene.random, (Size){333, 259}, seed < 2 ? 900 : seed,
                                            seed == 0);
            check_drawing_over(backend, &scene);
            test_scene_destroy(&scene);
        }
        backend->destroy(backend);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_sprites_in_frames_of_odd_sizes),
        cmocka_unit_test(crowds_in_which_most_is_hidden),
        cmocka_unit_test(thousands_of_specks),
        cmocka_unit_test(gradients_that_leave_their_regions),
        cmocka_unit_test(many_veils_over_a_deep_stack),
        cmocka_unit_test(sprites_over_many_tiles_keep_their_place_among_small_ones),
        cmocka_unit_test(textures_grow_change_and_go),
        cmocka_unit_test(sprites_can_go_over_what_a_canvas_holds),
        cmocka_unit_test(the_reference_can_be_chosen),
        cmocka_unit_test(unknown_kernels_are_an_error_that_lists_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
