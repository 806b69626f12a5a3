// Drawing opaque pixels first changes no pixel, and happens only where sprites lie deep.
#include "base/memory.h"
#include "render/vulkan/occluders.h"
#include "vulkan/rig.h"

static const Size SIZE = {211, 157};

static size_t draws;

static VKAPI_ATTR void VKAPI_CALL count_draw(VkCommandBuffer commands, uint32_t vertices,
                                             uint32_t instances, uint32_t first_vertex,
                                             uint32_t first_instance) {
    draws++;
    real.CmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

static void count_draws(Functions *vk) {
    vk->CmdDraw = count_draw;
}

TEST(opaque_scenes_are_exact_and_their_draws_are_counted) {
    for (GpuDepth depth = GPU_DEPTH_NEVER; depth <= GPU_DEPTH_ALWAYS; depth++) {
        Backend *backend = rig_backend_with_depth(depth, count_draws);
        RandomScene scene = random_scene_create(1, true);
        for (int i = 0; i < 4; i++) {
            const Pass *pass = random_scene_pass(&scene, (Size){200 + i, 150}, 200, true);
            draws = 0;
            assert_exact(backend, scene.atlas, pass);
            assert_int_equal(draws, pass->batch_count + backend->extra_draw_calls);
            assert_int_equal(backend->extra_draw_calls > 0, depth == GPU_DEPTH_ALWAYS);
        }
        random_scene_destroy(&scene);
        backend->destroy(backend);
    }
}

// The device rounds its blends, so the picture to match is its own.
TEST(translucent_scenes_are_the_same_with_and_without) {
    Backend *with = rig_backend_with_depth(GPU_DEPTH_ALWAYS, NULL);
    Backend *without = rig_backend_with_depth(GPU_DEPTH_NEVER, NULL);
    RandomScene scene = random_scene_create(2, false), twin = random_scene_create(2, false);
    for (int i = 0; i < 12; i++) {
        assert_same_picture(
            rig_render(with, scene.atlas, random_scene_pass(&scene, SIZE, 300, false)),
            rig_render(without, twin.atlas, random_scene_pass(&twin, SIZE, 300, false)));
        assert_true(with->extra_draw_calls > 0);
    }
    random_scene_destroy(&scene);
    random_scene_destroy(&twin);
    with->destroy(with);
    without->destroy(without);
}

// Each pixel is drawn by three sprites in a row, so that neighbouring depths must be told apart.
TEST(there_may_be_more_sprites_than_depths) {
    Backend *backend = rig_backend_with_depth(GPU_DEPTH_ALWAYS, NULL);
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    const AtlasImage *image = add_noise(atlas, 7, 1, 1);
    queue_begin(queue, SIZE, 0, false);
    for (int n = 0; n < 3 * MAX_OCCLUDERS; n++)
        push_part(queue, SIZE, image, (Rect){n % 7, 0, 1, 1}, n / 3 % SIZE.width,
                  n / 3 / SIZE.width);
    assert_exact(backend, atlas, queue_end(queue));
    assert_int_equal(backend->extra_draw_calls, 1);
    queue_destroy(queue);
    atlas_destroy(atlas);
    backend->destroy(backend);
}

static bool chooses_depth(Backend *backend, int layers, uint32_t texel) {
    enum { SIDE = 512 };
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    Region region = {atlas_add(atlas, &(Pixels){&texel, 1, 1, 1}), {0, 0, 1, 1}, SPRITE_LINEAR, 0};
    Quad quad = {&region, affine_make((Point){0, 0}, 0, SIDE, SIDE), {1, 1}, PAINT_PLAIN};
    queue_begin(queue, (Size){SIDE, SIDE}, 0, false);
    for (int i = 0; i < layers; i++)
        queue_push(queue, &(SortKey){{0}}, &quad, (Rect){0, 0, SIDE, SIDE});
    Pixels picture = rig_render(backend, atlas, queue_end(queue));
    pixels_destroy(&picture);
    backend->drop_texture(backend, region.image->texture);
    queue_destroy(queue);
    atlas_destroy(atlas);
    return backend->extra_draw_calls > 0;
}

TEST(only_deep_opaque_scenes_get_a_depth_test) {
    Backend *backend = rig_backend(NULL, NULL);
    assert_true(chooses_depth(backend, 12, 0xff204060));
    assert_false(chooses_depth(backend, 12, 0xfe204060));
    assert_false(chooses_depth(backend, 2, 0xff204060));
    backend->destroy(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opaque_scenes_are_exact_and_their_draws_are_counted),
        cmocka_unit_test(translucent_scenes_are_the_same_with_and_without),
        cmocka_unit_test(there_may_be_more_sprites_than_depths),
        cmocka_unit_test(only_deep_opaque_scenes_get_a_depth_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
