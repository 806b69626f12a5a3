// Regrouping sprites saves draw calls, and never changes the picture.
#include "base/memory.h"
#include "render/batch.h"
#include "render/software/reference.h"
#include "support/check.h"
#include "support/extras.h"
#include "support/random_scene.h"

static const Size SIZE = {400, 300};

// Draws as a GPU would: batch by batch, with the batch's texture. Returns the number of batches.
static size_t assert_grouping_is_unseen(Batcher *batcher, const Atlas *atlas, Pass pass) {
    Pixels expected = pixels_create(SIZE.width, SIZE.height);
    Pixels actual = pixels_create(SIZE.width, SIZE.height);
    for (const Sprite *sprite = pass.sprites; sprite < pass.sprites + pass.sprite_count; sprite++)
        reference_draw(&expected, sprite, &atlas_texture(atlas, sprite->texture)->pixels);

    batcher_group(batcher, &pass);
    size_t next = 0;
    for (const Batch *batch = pass.batches; batch < pass.batches + pass.batch_count; batch++) {
        assert_int_equal(batch->first, next);
        for (; next < batch->first + batch->count; next++) {
            const Sprite *sprite = &pass.sprites[next];
            assert_int_equal(batch->material.blend, sprite->blend);
            reference_draw(&actual, sprite, &atlas_texture(atlas, batch->material.texture)->pixels);
        }
    }
    assert_int_equal(next, pass.sprite_count);
    assert_memory_equal(actual.data, expected.data, sizeof(uint32_t) * SIZE.width * SIZE.height);
    pixels_destroy(&expected);
    pixels_destroy(&actual);
    return pass.batch_count;
}

TEST(random_frames_keep_their_picture) {
    static Sprite sprites[600];
    RandomScene scene = random_scene_create(1, false);
    Batcher *batcher = batcher_create();
    const Rect clip = {0, 0, SIZE.width, SIZE.height};
    for (int round = 0; round < 30; round++) {
        size_t count = 0, wanted = random_int(&scene.random, 1, COUNT_OF(sprites));
        while (count < wanted) {
            Region region;
            Quad quad = random_scene_quad(&scene, SIZE, false, &region);
            count += quad_to_sprite(&quad, clip, false, &sprites[count]);
        }
        assert_grouping_is_unseen(batcher, scene.atlas,
                                  (Pass){SIZE, .sprites = sprites, .sprite_count = count});
    }
    batcher_destroy(batcher);
    random_scene_destroy(&scene);
}

// Squares of 10 pixels in rows of 20, that take turns between two kinds of batch.
static size_t batches_for_squares(int step_px) {
    Atlas *atlas = atlas_create();
    Region region = {
        atlas_add(atlas, &(Pixels){&(uint32_t){0x80604020}, 1, 1, 1}), {0, 0, 1, 1}, 0, 0};
    Sprite sprites[200];
    for (int i = 0; i < (int)COUNT_OF(sprites); i++) {
        int x = i % 20 * step_px, y = i / 20 * step_px;
        Quad quad = {&region, affine_make((Point){x, y}, 0, 10, 10), {1, 1}, PAINT_PLAIN};
        quad.paint.effects.blend = i % 2 ? BLEND_MULTIPLY : BLEND_ALPHA;
        assert_true(
            quad_to_sprite(&quad, (Rect){0, 0, SIZE.width, SIZE.height}, false, &sprites[i]));
    }
    Batcher *batcher = batcher_create();
    size_t count = assert_grouping_is_unseen(
        batcher, atlas, (Pass){SIZE, .sprites = sprites, .sprite_count = COUNT_OF(sprites)});
    batcher_destroy(batcher);
    atlas_destroy(atlas);
    return count;
}

TEST(sprites_that_only_touch_take_one_call_for_each_kind) {
    assert_int_equal(batches_for_squares(10), 2);
}

TEST(a_pile_keeps_its_order) {
    assert_int_equal(batches_for_squares(0), 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_frames_keep_their_picture),
        cmocka_unit_test(sprites_that_only_touch_take_one_call_for_each_kind),
        cmocka_unit_test(a_pile_keeps_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
