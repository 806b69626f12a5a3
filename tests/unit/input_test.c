// From a stream of events to what each tick sees.
#include "base/random.h"
#include "input/controls.h"
#include "input/input.h"
#include "support/check.h"
#include "support/extras.h"

static int id_of(Input *input, const char *name) {
    int id = input_find(input, name, &(Error){""});
    assert_true(id);
    return id;
}

static void set(Input *input, const char *name, int value) {
    int control = input_first_control(input, id_of(input, name));
    input_push(input, &(Event){EVENT_CONTROL, .control = control, .value = value});
}

static void tap(Input *input, const char *name) {
    set(input, name, CONTROL_FULL);
    set(input, name, 0);
}

TEST(exactly_one_tick_sees_each_tap_in_frames_of_0_1_and_3_ticks) {
    Input *input = input_create();
    Random random = {1};
    int space = id_of(input, "space"), taps = 0, presses = 0, releases = 0;
    for (int frame = 0; frame < 2100; frame++) {
        for (; frame < 2000 && random_int(&random, 0, 2) == 0; taps++)
            tap(input, "space");
        for (int ticks = (int[]){0, 1, 3}[random_int(&random, 0, 2)]; ticks > 0; ticks--) {
            input_take(input);
            presses += input_state(input, space).pressed;
            releases += input_state(input, space).released;
            assert_int_equal(input_state(input, space).down, input_state(input, space).pressed);
        }
    }
    assert_int_equal(presses, taps);
    assert_int_equal(releases, taps);
    input_destroy(input);
}

TEST(a_click_is_seen_where_it_was_made) {
    Input *input = input_create();
    for (int x = 1; x <= 2; x++) {
        input_push(input, &(Event){EVENT_MOUSE, .point = {x, 0}});
        tap(input, "mouse_left");
    }
    input_push(input, &(Event){EVENT_MOUSE, .point = {3, 0}});
    for (int x = 1; x <= 3; x++) {
        input_take(input);
        assert_int_equal(input_frame(input)->mouse.x, x);
        assert_int_equal(input_state(input, id_of(input, "mouse_left")).pressed, x < 3);
    }
    input_destroy(input);
}

TEST(losing_focus_releases_all_that_was_held) {
    Input *input = input_create();
    const char *const names[] = {"a", "mouse_right", "pad2_lt"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        set(input, names[i], CONTROL_FULL);
    input_take(input);
    input_push(input, &(Event){EVENT_FOCUS, .value = 0});
    for (int tick = 0; tick < 2; tick++) {
        input_take(input);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            assert_false(input_state(input, id_of(input, names[i])).down);
            assert_int_equal(input_state(input, id_of(input, names[i])).released, tick == 0);
        }
    }
    input_destroy(input);
}

TEST(an_action_is_released_with_the_last_of_its_keys) {
    Input *input = input_create();
    assert_true(input_bind(input, "jump", &(Strings){(char *[]){"a", "b"}, 2, 2}, &(Error){""}));
    int jump = id_of(input, "jump");
    set(input, "a", CONTROL_FULL);
    set(input, "b", CONTROL_FULL);
    input_take(input);
    set(input, "a", 0);
    input_take(input);
    assert_true(input_state(input, jump).down && !input_state(input, jump).released);
    set(input, "b", 0);
    input_take(input);
    assert_true(!input_state(input, jump).down && input_state(input, jump).released);
    input_destroy(input);
}

TEST(a_stick_that_trembles_at_half_way_presses_once) {
    Input *input = input_create();
    int presses = 0;
    for (int tick = 0; tick < 20; tick++) {
        set(input, "pad_lstick_up", CONTROL_FULL / 2 + (tick % 2 ? 30 : -30));
        input_take(input);
        presses += input_state(input, id_of(input, "pad_lstick_up")).pressed;
    }
    assert_int_equal(presses, 1);
    input_destroy(input);
}

TEST(after_a_pause_one_tick_sees_what_is_held_and_no_taps) {
    const char *const names[] = {"a", "space", "mouse_left", "pad1_a"};
    Input *input = input_create();
    Random random = {2};
    bool held[COUNT_OF(names)] = {0}, before[COUNT_OF(names)];
    for (int pause = 0; pause < 300; pause++) {
        memcpy(before, held, sizeof held);
        for (int events = random_int(&random, 0, 12); events > 0; events--) {
            int which = random_int(&random, 0, COUNT_OF(names));
            if (which < (int)COUNT_OF(names)) {
                held[which] = !held[which];
                set(input, names[which], held[which] * CONTROL_FULL);
            } else {
                memset(held, 0, sizeof held);
                input_push(input, &(Event){EVENT_FOCUS, .value = 0});
                input_push(input, &(Event){EVENT_FOCUS, .value = 1});
            }
            input_push(input, &(Event){EVENT_TEXT, .text = "x"});
            if (random_int(&random, 0, 1))
                input_condense(input);
        }
        input_push(input, &(Event){EVENT_MOUSE, .point = {pause, 1}});
        input_condense(input);
        input_take(input);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            int id = id_of(input, names[i]);
            assert_int_equal(input_state(input, id).down, held[i]);
            assert_int_equal(input_state(input, id).pressed, held[i] && !before[i]);
            assert_int_equal(input_state(input, id).released, !held[i] && before[i]);
        }
        assert_true(input_frame(input)->mouse.x == pause && !input_frame(input)->unfocused);
        assert_string_equal(text_string(&input_frame(input)->text), "");
        assert_int_equal(input_take(input)->count, 0);
    }
    input_destroy(input);
}

// Recordings depend on it.
TEST(each_name_leads_back_to_its_control) {
    for (int control = 0; control < CONTROL_COUNT; control++) {
        ControlName name = control_name(control);
        ControlSet found;
        assert_int_equal(controls_find(name.string, &found, &(Error){""}), name.string[0] != 0);
        assert_true(!name.string[0] || (found.count == 1 && found.controls[0] == control));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_one_tick_sees_each_tap_in_frames_of_0_1_and_3_ticks),
        cmocka_unit_test(a_click_is_seen_where_it_was_made),
        cmocka_unit_test(losing_focus_releases_all_that_was_held),
        cmocka_unit_test(an_action_is_released_with_the_last_of_its_keys),
        cmocka_unit_test(a_stick_that_trembles_at_half_way_presses_once),
        cmocka_unit_test(after_a_pause_one_tick_sees_what_is_held_and_no_taps),
        cmocka_unit_test(each_name_leads_back_to_its_control),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
