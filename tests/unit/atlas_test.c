// The atlas, as a backend sees it: only through what it is told has changed.
#include "base/memory.h"
#include "base/random.h"
#include "render/atlas.h"
#include "support/check.h"
#include "support/extras.h"

enum { MAX_TEXTURES = 8 };

typedef struct Mirror {
    Backend backend;
    Pixels textures[MAX_TEXTURES];
    Atlas *atlas;
} Mirror;

static bool write_texture(Backend *backend, const Texture *texture, Rect changed, Error *error) {
    (void)error;
    assert_in_range(texture->id, 0, MAX_TEXTURES - 1);
    Pixels *copy = &((Mirror *)backend)->textures[texture->id];
    assert_true(!copy->data || copy->width == texture->pixels.width);
    if (copy->height < texture->pixels.height) {
        Pixels grown = pixels_create(texture->pixels.width, texture->pixels.height);
        pixels_copy(&grown, copy);
        pixels_destroy(copy);
        *copy = grown;
    }
    Pixels from = pixels_view(&texture->pixels, changed), to = pixels_view(copy, changed);
    pixels_copy(&to, &from);
    return true;
}

static void drop_texture(Backend *backend, uint32_t id) {
    pixels_destroy(&((Mirror *)backend)->textures[id]);
}

static Mirror mirror_create(void) {
    return (Mirror){{.write_texture = write_texture, .drop_texture = drop_texture},
                    .atlas = atlas_create()};
}

static void mirror_destroy(Mirror *mirror) {
    for (uint32_t id = 0; id < MAX_TEXTURES; id++)
        drop_texture(&mirror->backend, id);
    atlas_destroy(mirror->atlas);
}

static void end_frame(Mirror *mirror) {
    atlas_tidy(mirror->atlas);
    assert_true(atlas_flush(mirror->atlas, &mirror->backend, &(Error){""}));
}

typedef struct Added {
    const AtlasImage *image;
    uint32_t number;
} Added;

static uint32_t texel(uint32_t number, int x, int y) {
    return (uint32_t)random_mix((uint64_t)number << 32 | (uint32_t)y << 16 | (uint32_t)x);
}

static Added add(Mirror *mirror, uint32_t number, int width, int height) {
    Pixels pixels = pixels_create(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            pixels_row(&pixels, y)[x] = texel(number, x, y);
    Added added = {atlas_add(mirror->atlas, &pixels), number};
    pixels_destroy(&pixels);
    return added;
}

// With its gutter, which repeats its edges.
static void assert_whole(const Mirror *mirror, Added added) {
    Rect rect = added.image->rect;
    const Pixels *own = &atlas_texture(mirror->atlas, added.image->texture)->pixels;
    const Pixels *copy = &mirror->textures[added.image->texture];
    int wrong = 0;
    for (int y = -GUTTER_PX; y < rect.height + GUTTER_PX; y++) {
        for (int x = -GUTTER_PX; x < rect.width + GUTTER_PX; x++) {
            uint32_t expected =
                texel(added.number, CLAMP(x, 0, rect.width - 1), CLAMP(y, 0, rect.height - 1));
            wrong += pixels_row(own, rect.y + y)[rect.x + x] != expected ||
                     pixels_row(copy, rect.y + y)[rect.x + x] != expected;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(growing_keeps_every_image_in_one_texture) {
    Mirror mirror = mirror_create();
    Added images[] = {{0}, {0}, {0}, {0}};
    const int sides[] = {1, PAGE_SIZE_PX - 2 * GUTTER_PX, 1100, 1100};
    for (uint32_t i = 0; i < COUNT_OF(images); i++) {
        images[i] = add(&mirror, i, sides[i], sides[i]);
        end_frame(&mirror);
    }
    assert_int_equal(pages_with_images(mirror.atlas), 3);
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        assert_int_equal(images[i].image->texture, images[0].image->texture);
        assert_whole(&mirror, images[i]);
    }
    mirror_destroy(&mirror);
}

TEST(an_image_larger_than_a_page_takes_its_texture_along) {
    Mirror mirror = mirror_create();
    for (int round = 0; round < 3 * MAX_TEXTURES; round++) {
        Added large = add(&mirror, round, PAGE_SIZE_PX - 1 + round, 3);
        uint32_t id = large.image->texture;
        end_frame(&mirror);
        assert_whole(&mirror, large);
        atlas_remove(mirror.atlas, large.image);
        end_frame(&mirror);
        assert_null(mirror.textures[id].data);
    }
    mirror_destroy(&mirror);
}

// Six pages' worth of images pass through, and a quarter of a page is alive at a time.
TEST(churn_keeps_the_pixels_and_adds_no_pages) {
    Mirror mirror = mirror_create();
    Random random = {1};
    Added images[100] = {0};
    for (uint32_t round = 0; round < 2500; round++) {
        Added *slot = &images[random_int(&random, 0, COUNT_OF(images) - 1)];
        if (slot->image) {
            assert_whole(&mirror, *slot);
            atlas_remove(mirror.atlas, slot->image);
        }
        int width = random_int(&random, 1, 200);
        *slot = add(&mirror, round, width, random_int(&random, 1, 200));
        end_frame(&mirror);
    }
    assert_in_range(mirror.textures[0].height, PAGE_SIZE_PX, 2 * PAGE_SIZE_PX);
    assert_null(mirror.textures[1].data);
    mirror_destroy(&mirror);
}

TEST(images_written_texel_by_texel_arrive_whole_after_changing_places) {
    enum { WIDTH = 7, HEIGHT = 5 };
    Mirror mirror = mirror_create();
    Added images[] = {add(&mirror, 0, WIDTH, HEIGHT), add(&mirror, 1, WIDTH, HEIGHT)};
    for (uint32_t round = 2; round < 8; round++) {
        const AtlasImage *image = images[0].image;
        Pixels texels = pixels_view(&atlas_texture(mirror.atlas, 0)->pixels, image->rect);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int at = (i * 11 + (int)round) % (WIDTH * HEIGHT), x = at % WIDTH, y = at / WIDTH;
            pixels_row(&texels, y)[x] = texel(round, x, y);
            atlas_changed(mirror.atlas, image, (Rect){x, y, 1, 1});
        }
        atlas_swap(image, images[1].image);
        images[0].number = images[1].number;
        images[1].number = round;
        end_frame(&mirror);
        assert_whole(&mirror, images[0]);
        assert_whole(&mirror, images[1]);
    }
    mirror_destroy(&mirror);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_keeps_every_image_in_one_texture),
        cmocka_unit_test(an_image_larger_than_a_page_takes_its_texture_along),
        cmocka_unit_test(churn_keeps_the_pixels_and_adds_no_pages),
        cmocka_unit_test(images_written_texel_by_texel_arrive_whole_after_changing_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
