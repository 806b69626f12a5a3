// Gamepads that come and go, played by SDL's virtual joysticks.
#include <SDL.h>

#include "input/controls.h"
#include "input/replay.h"
#include "platform/disk.h"
#include "support/check.h"

typedef struct Rig {
    Events *events;
    Input *input;
} Rig;

static Rig rig_create(void) {
    // Real pads would take the first places.
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x1234/0x5678");
    return (Rig){events_create(), input_create()};
}

static void rig_destroy(Rig rig) {
    input_destroy(rig.input);
    events_destroy(rig.events);
    SDL_Quit();
}

static void push(void *input, const Event *event) {
    input_push(input, event);
}

static const EventList *tick(Rig rig) {
    events_poll(rig.events, push, rig.input);
    return input_take(rig.input);
}

static SDL_Joystick *plug(Rig rig) {
    int device = SDL_JoystickAttachVirtualEx(&(SDL_VirtualJoystickDesc){
        .version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
        .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
        .naxes = SDL_CONTROLLER_AXIS_MAX,
        .nbuttons = PAD_BUTTON_COUNT,
        .vendor_id = 0x1234,
        .product_id = 0x5678,
    });
    SDL_Joystick *joystick = SDL_JoystickOpen(device);
    assert_non_null(joystick);
    tick(rig);
    return joystick;
}

static void unplug(SDL_Joystick *joystick) {
    for (int device = 0; device < SDL_NumJoysticks(); device++)
        if (SDL_JoystickGetDeviceInstanceID(device) == SDL_JoystickInstanceID(joystick))
            SDL_JoystickDetachVirtual(device);
}

static int id_of(Rig rig, const char *name) {
    int id = input_find(rig.input, name, &(Error){""});
    assert_true(id);
    return id;
}

static void assert_is_pad(Rig rig, SDL_Joystick *joystick, const char *button_a) {
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    tick(rig);
    assert_true(input_state(rig.input, id_of(rig, button_a)).pressed);
    assert_true(input_state(rig.input, id_of(rig, "pad_a")).pressed);
}

TEST(a_pad_keeps_its_place_while_others_come_and_go) {
    Rig rig = rig_create();
    SDL_Joystick *first = plug(rig), *second = plug(rig);
    assert_is_pad(rig, first, "pad1_a");
    unplug(first);
    assert_is_pad(rig, second, "pad2_a");
    assert_is_pad(rig, plug(rig), "pad1_a");
    rig_destroy(rig);
}

TEST(a_stick_has_a_dead_zone_and_reaches_both_ends) {
    Rig rig = rig_create();
    SDL_Joystick *joystick = plug(rig);
    const struct {
        Sint16 travel;
        double up, down;
    } cases[] = {{-32768, 1, 0}, {32767, 0, 1}, {3000, 0, 0}, {-19660, 0.5, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, cases[i].travel);
        tick(rig);
        assert_true(input_state(rig.input, id_of(rig, "pad_lstick_up")).amount == cases[i].up);
        assert_true(input_state(rig.input, id_of(rig, "pad_lstick_down")).amount == cases[i].down);
    }
    rig_destroy(rig);
}

static double axis_of(Rig rig, const char *negative, const char *positive) {
    return input_state(rig.input, id_of(rig, positive)).amount -
           input_state(rig.input, id_of(rig, negative)).amount;
}

TEST(the_dead_zone_is_round) {
    Rig rig = rig_create();
    SDL_Joystick *joystick = plug(rig);
    const struct { double pushed, seen; } lengths[] = {{1, 1}, {0.19, 0}, {0.6, 0.5}, {0.24, 0.05}};
    for (int degrees = 0; degrees < 360; degrees++) {
        double x = cos(degrees * acos(-1) / 180), y = sin(degrees * acos(-1) / 180);
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            double travel = lengths[i].pushed * SDL_JOYSTICK_AXIS_MAX, seen = lengths[i].seen;
            SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_RIGHTX, (Sint16)(x * travel));
            SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_RIGHTY, (Sint16)(y * travel));
            do
                tick(rig);
            while (input_take(rig.input)->count);
            assert_true(hypot(axis_of(rig, "pad_rstick_left", "pad_rstick_right") - x * seen,
                              axis_of(rig, "pad_rstick_up", "pad_rstick_down") - y * seen) < 0.001);
        }
    }
    rig_destroy(rig);
}

// Of a run in which a button and a stick are held in tick 0, and the pad goes before tick 1.
static void assert_unplugging(Rig rig, int number) {
    const char *const names[] = {"pad_b", "pad_rstick_right"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(input_state(rig.input, id_of(rig, names[i])).down, number == 0);
        assert_int_equal(input_state(rig.input, id_of(rig, names[i])).released, number == 1);
    }
}

static void record_unplugging(Rig rig, const char *path, const Opening *opening) {
    Error error;
    Recorder *recorder = recorder_create(path, opening, false, &error);
    SDL_Joystick *joystick = plug(rig);
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_RIGHTX, 30000);
    for (int number = 0; number < 3; number++) {
        if (number == 1)
            unplug(joystick);
        recorder_begin_tick(recorder, tick(rig));
        assert_unplugging(rig, number);
        assert_true(recorder_end_tick(recorder, 0, &error));
    }
    assert_true(recorder_close(recorder, true, &error));
}

TEST(unplugging_releases_what_was_held_and_a_recording_holds_that) {
    Rig rig = rig_create();
    Error error;
    Text folder = {0}, path = {0}, file = {0};
    assert_true(disk_make_temporary_folder(&folder, &error));
    text_format(&path, "%s/pad.replay", folder.items);
    Opening opening = {.saves = saves_create_in_memory(NULL)};
    record_unplugging(rig, path.items, &opening);
    assert_true(disk_read(path.items, &file, &error));
    disk_remove(folder.items);

    Replay *replay = replay_parse(path.items, &file, &opening, &error);
    assert_non_null(replay);
    input_reset(rig.input);
    for (int number = 0; number < 3; number++) {
        replay_feed(replay, number, rig.input);
        input_take(rig.input);
        assert_unplugging(rig, number);
    }
    replay_destroy(replay);
    saves_destroy(opening.saves);
    array_free(&folder), array_free(&path), array_free(&file);
    rig_destroy(rig);
}

// As under sdl2-compat, while text input is off.
TEST(a_key_gives_a_character_where_sdl_sends_no_text) {
    Rig rig = rig_create();
    const SDL_Keysym keys[] = {{.sym = 'h', .mod = KMOD_LSHIFT},
                               {.sym = 'c', .mod = KMOD_LCTRL},
                               {.sym = 0xe9},
                               {.sym = SDLK_F1},
                               {.sym = '1', .mod = KMOD_LSHIFT},
                               {.sym = '2'}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        SDL_Event press = {.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = keys[i]}};
        press.key.keysym.scancode = SDL_SCANCODE_A + i;
        SDL_PushEvent(&press);
    }
    tick(rig);
    assert_string_equal(text_string(&input_frame(rig.input)->text), "Hé2");
    rig_destroy(rig);
}

TEST(controls_have_the_numbers_that_sdl_gives_them) {
    const struct {
        int control;
        const char *name;
    } cases[] = {
        {SDL_SCANCODE_Z, "z"},
        {SDL_SCANCODE_0, "0"},
        {SDL_SCANCODE_BACKSLASH, "\\"},
        {SDL_SCANCODE_F10, "f10"},
        {SDL_SCANCODE_UP, "up"},
        {SDL_SCANCODE_APPLICATION, "menu"},
        {SDL_SCANCODE_RGUI, "rgui"},
        {CONTROL_PADS + SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, "pad1_rb"},
        {CONTROL_PADS + SDL_CONTROLLER_BUTTON_DPAD_RIGHT, "pad1_right"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ControlName name = control_name(cases[i].control);
        assert_string_equal(name.string, cases[i].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_keeps_its_place_while_others_come_and_go),
        cmocka_unit_test(a_stick_has_a_dead_zone_and_reaches_both_ends),
        cmocka_unit_test(the_dead_zone_is_round),
        cmocka_unit_test(a_key_gives_a_character_where_sdl_sends_no_text),
        cmocka_unit_test(unplugging_releases_what_was_held_and_a_recording_holds_that),
        cmocka_unit_test(controls_have_the_numbers_that_sdl_gives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
