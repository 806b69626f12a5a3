// Where the picture lies in a window, and what a click on it means.
#include "app/viewport.h"
#include "base/memory.h"
#include "support/check.h"

static const Size LOGICAL = {320, 180};

static void assert_fit(bool pixel_art, Size window_px, Size frame, Rect shown) {
    Viewport expected = {LOGICAL, frame, shown, window_px, window_px};
    Viewport actual = viewport_fit(LOGICAL, pixel_art, window_px, window_px);
    assert_memory_equal(&actual, &expected, sizeof actual);
}

TEST(an_ordinary_game_is_drawn_at_the_size_that_it_is_shown) {
    assert_fit(false, (Size){800, 600}, (Size){800, 450}, (Rect){0, 75, 800, 450});
    assert_fit(false, (Size){1000, 90}, (Size){160, 90}, (Rect){420, 0, 160, 90});
    assert_fit(false, (Size){0, 0}, (Size){1, 1}, (Rect){0, 0, 1, 1});
}

TEST(pixel_art_is_shown_at_a_whole_multiple_where_one_fits) {
    assert_fit(true, (Size){958, 600}, LOGICAL, (Rect){159, 120, 640, 360});
    assert_fit(true, (Size){160, 100}, LOGICAL, (Rect){0, 5, 160, 90});
}

// In a window of 800x600 points the picture is 2.5 times its size, 75 points from the top.
TEST(a_click_on_a_marker_gives_its_position_at_every_pixel_ratio) {
    const double ratios[] = {1, 1.25, 2};
    const Point markers[] = {{0, 0}, {40, 100}, {318, 178}, {160, -20}};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        Size points = {800, 600}, px = {(int)(800 * ratios[i]), (int)(600 * ratios[i])};
        Viewport viewport = viewport_fit(LOGICAL, false, px, points);
        for (size_t j = 0; j < COUNT_OF(markers); j++) {
            Point mouse = {markers[j].x * 2.5, 75 + markers[j].y * 2.5};
            Point found = viewport_mouse_to_logical(&viewport, mouse);
            double one_px = 1 / (2.5 * ratios[i]); // the viewport lies on whole pixels
            assert_true(fabs(found.x - markers[j].x) < one_px);
            assert_true(fabs(found.y - markers[j].y) < one_px);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ordinary_game_is_drawn_at_the_size_that_it_is_shown),
        cmocka_unit_test(pixel_art_is_shown_at_a_whole_multiple_where_one_fits),
        cmocka_unit_test(a_click_on_a_marker_gives_its_position_at_every_pixel_ratio),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
