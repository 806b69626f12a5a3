// The fixed step, under made-up clocks.
#include "app/pacer.h"
#include "base/geometry.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/check.h"

#define TICK_RATE 60.0

// Returns the number of ticks. Each takes `tick_seconds` of `*now`.
static int run_frame(Pacer *pacer, double *now, double tick_seconds) {
    int ticks = 0;
    for (pacer_begin_frame(pacer, *now); pacer_take_tick(pacer, *now); *now += tick_seconds)
        ticks++;
    return ticks;
}

// Something that moves by one each tick is drawn at `ticks + between`.
TEST(steady_motion_is_drawn_in_even_steps) {
    const double rates_hz[] = {59.94, 60, 144}, noise_seconds = 0.0003;
    for (size_t i = 0; i < COUNT_OF(rates_hz); i++) {
        Random random = {i};
        Pacer pacer = pacer_start(TICK_RATE, 100);
        double last = 0;
        for (int frame = 1, ticks = 0; frame < 20000; frame++) {
            double now =
                100 + frame / rates_hz[i] + random_real(&random, -noise_seconds, noise_seconds);
            ticks += run_frame(&pacer, &now, 0.001);
            double drawn = ticks + pacer_between(&pacer);
            double unevenness = fabs(drawn - last - TICK_RATE / rates_hz[i]);
            assert_true(frame == 1 || unevenness <= 2 * noise_seconds * TICK_RATE);
            last = drawn;
        }
    }
}

TEST(the_first_frame_runs_one_tick) {
    double now = 5;
    Pacer pacer = pacer_start(TICK_RATE, now);
    assert_int_equal(run_frame(&pacer, &now, 0), 1);
}

TEST(a_slow_display_keeps_the_game_at_full_speed) {
    Pacer pacer = pacer_start(TICK_RATE, 0);
    int ticks = 0;
    for (int frame = 1; frame <= 100; frame++)
        ticks += run_frame(&pacer, &(double){frame / 10.0}, 0.001);
    assert_in_range(ticks, 600, 601);
}

TEST(a_stall_is_not_made_up_for) {
    Pacer pacer = pacer_start(TICK_RATE, 0);
    assert_in_range(run_frame(&pacer, &(double){10}, 0), 1, 16);
    assert_in_range(run_frame(&pacer, &(double){10 + 1 / TICK_RATE}, 0), 0, 2);
}

TEST(frames_keep_coming_when_ticks_are_slower_than_real_time) {
    const double tick_seconds[] = {0.017, 0.03, 0.2};
    for (size_t i = 0; i < COUNT_OF(tick_seconds); i++) {
        Pacer pacer = pacer_start(TICK_RATE, 0);
        double now = 10;
        for (int frame = 0; frame < 1000; frame++) {
            double start = now;
            run_frame(&pacer, &now, tick_seconds[i]);
            assert_true(now - start <= 0.051 + tick_seconds[i]);
            now += 0.017;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_motion_is_drawn_in_even_steps),
        cmocka_unit_test(the_first_frame_runs_one_tick),
        cmocka_unit_test(a_slow_display_keeps_the_game_at_full_speed),
        cmocka_unit_test(a_stall_is_not_made_up_for),
        cmocka_unit_test(frames_keep_coming_when_ticks_are_slower_than_real_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
