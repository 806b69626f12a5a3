// What reaches a real window.
#include <SDL.h>

#include "render/software/software.h"
#include "software/scenes.h"
#include "support/check.h"
#include "support/extras.h"

// SDL never closes its connection to D-Bus.
const char *__lsan_default_suppressions(void);  // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:libdbus-1";
}

typedef struct Stage {
    Window *window;
    Backend *backend;
    TestScene scene;
    Pixels picture; // of the scene
} Stage;

static int open_stage(void **state) {
    static Stage stage;
    Error error;
    if (!display_open(&error) ||
        !(stage.window =
              window_create(&(WindowOptions){.title = "test", .size = {420, 400}}, &error)) ||
        !(stage.backend = software_create(stage.window, &(SoftwareOptions){NULL, 2}, &error))) {
        report("%s", error.message);
        return 1;
    }
    stage.scene = test_scene_create(SCENE_MIXED, 1);
    stage.picture = reference_picture(stage.scene.random.atlas, &stage.scene.pass);
    *state = &stage;
    return !atlas_flush(stage.scene.random.atlas, stage.backend, &error);
}

static int close_stage(void **state) {
    Stage *stage = *state;
    if (!stage)
        return 0;
    stage->backend->destroy(stage->backend);
    pixels_destroy(&stage->picture);
    test_scene_destroy(&stage->scene);
    window_destroy(stage->window);
    display_close();
    return 0;
}

static uint32_t expected_at(const Pixels *picture, Rect viewport, int x, int y) {
    double column = floor((x - viewport.x + 0.5) * picture->width / viewport.width);
    double row = floor((y - viewport.y + 0.5) * picture->height / viewport.height);
    bool inside = column >= 0 && column < picture->width && row >= 0 && row < picture->height;
    return inside ? pixels_row(picture, (int)row)[(int)column] & 0xffffff : 0;
}

// SDL's software renderer draws into the window's surface, which is then sent to the display.
static void check_present(const Stage *stage, Rect viewport) {
    Error error;
    assert_true(
        stage->backend->present(stage->backend, &(Frame){&stage->scene.pass, 1}, viewport, &error));
    SDL_Surface *shown = SDL_ConvertSurfaceFormat(
        SDL_GetWindowSurface(window_native(stage->window)), SDL_PIXELFORMAT_ARGB8888, 0);
    assert_non_null(shown);
    assert_int_equal(shown->w, window_size_px(stage->window).width);
    Pixels pixels = {shown->pixels, shown->w, shown->h, shown->pitch / 4};
    for (int y = 0; y < pixels.height; y++)
        for (int x = 0; x < pixels.width; x++)
            assert_int_equal(pixels_row(&pixels, y)[x] & 0xffffff,
                             expected_at(&stage->picture, viewport, x, y));
    SDL_FreeSurface(shown);
}

TEST(viewports_of_any_size_have_black_around_them) {
    const Stage *stage = *state;
    int width = stage->picture.width, height = stage->picture.height;
    const Rect viewports[] = {
        {0, 0, 420, 400},        {5, 6, width * 3, height * 3},
        {30, 20, width, height}, {1, 2, width * 2, height * 2},
        {9, 9, 40, 50},          {-300, -7, width * 11, 401},
        {419, 399, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(viewports); i++)
        check_present(stage, viewports[i]);
}

TEST(the_window_may_be_resized_between_frames) {
    const Stage *stage = *state;
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        Size size = {random_int(&random, 1, 150), 0};
        size.height = random_int(&random, 1, 150);
        window_resize(stage->window, size);
        if (i % 2)
            SDL_PumpEvents();
        check_present(stage, (Rect){size.width / 8, 0, size.width * 3 / 4 + 1, size.height});
    }
}

TEST(an_empty_viewport_is_no_error) {
    const Stage *stage = *state;
    Error error;
    assert_true(stage->backend->present(stage->backend, &(Frame){&stage->scene.pass, 1}, (Rect){0},
                                        &error));
    check_present(stage, (Rect){0, 0, 20, 20});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viewports_of_any_size_have_black_around_them),
        cmocka_unit_test(the_window_may_be_resized_between_frames),
        cmocka_unit_test(an_empty_viewport_is_no_error),
    };
    return cmocka_run_group_tests(tests, open_stage, close_stage);
}
