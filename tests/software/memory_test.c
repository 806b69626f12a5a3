// What the backend allocates. The linker sends the allocator's calls through this file.
#include <stdatomic.h>

#include "base/memory.h"
#include "render/software/software.h"
#include "support/check.h"

static atomic_size_t requested_bytes;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    requested_bytes += count * size;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    requested_bytes += size;
    return __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier)

enum { SPRITES = 5000, WIDTH = 1024, HEIGHT = 512 };

static Backend *create_with_white_texel(void) {
    static uint32_t white = 0xffffffff;
    static const Texture texture = {0, {&white, 1, 1, 1}};
    Error error;
    Backend *backend = software_create(NULL, &(SoftwareOptions){NULL, 2}, &error);
    assert_true(backend->write_texture(backend, &texture, (Rect){0, 0, 1, 1}, &error));
    return backend;
}

// Draws one rectangle `count` times, and returns the bytes that this asked for.
static size_t draw(Backend *backend, size_t count, Rect box) {
    static Sprite sprites[SPRITES];
    for (size_t i = 0; i < count; i++)
        sprites[i] = (Sprite){.left = box.x,
                              .top = box.y,
                              .right = box.x + box.width,
                              .bottom = box.y + box.height,
                              .region_width = 1,
                              .region_height = 1,
                              .tint = 0xffffffff,
                              .u_shift = 16,
                              .v_shift = 16};
    Error error;
    Pass pass = {.size = {WIDTH, HEIGHT},
                 .background = 0xff000000,
                 .sprites = sprites,
                 .sprite_count = count};
    size_t before = requested_bytes;
    assert_true(backend->render(backend, &(Frame){&pass, 1}, &error));
    return requested_bytes - before;
}

TEST(moving_and_growing_sprites_allocate_nothing) {
    Backend *backend = create_with_white_texel();
    assert_true(draw(backend, SPRITES, (Rect){0, 0, 1, 1}) > 0);
    assert_int_equal(draw(backend, SPRITES, (Rect){500, 300, 190, 190}), 0);
    assert_int_equal(draw(backend, SPRITES, (Rect){0, 0, WIDTH, HEIGHT}), 0);
    assert_int_equal(draw(backend, 0, (Rect){0}), 0);
    backend->destroy(backend);
}

// An index for each sprite in each of the 128 tiles would take 512 bytes a sprite.
TEST(full_screen_sprites_take_no_memory_for_each_tile) {
    Backend *backend = create_with_white_texel();
    draw(backend, 0, (Rect){0});
    assert_in_range(draw(backend, SPRITES, (Rect){0, 0, WIDTH, HEIGHT}), 1, SPRITES * 100);
    backend->destroy(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_and_growing_sprites_allocate_nothing),
        cmocka_unit_test(full_screen_sprites_take_no_memory_for_each_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
