// The sound device, when it goes as it does under sdl2-compat: with an event that names no device,
// or with none. The linker sends two calls here.
#include <SDL.h>

#include "platform/clock.h"
#include "platform/speaker.h"
#include "support/check.h"

static bool server_is_up = true;
static SDL_AudioDeviceID device;
static double now;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
__typeof__(SDL_OpenAudioDevice) __real_SDL_OpenAudioDevice, __wrap_SDL_OpenAudioDevice;
__typeof__(clock_seconds) __wrap_clock_seconds;

double __wrap_clock_seconds(void) {
    return now;
}

SDL_AudioDeviceID __wrap_SDL_OpenAudioDevice(const char *name, int capture,
                                             const SDL_AudioSpec *wanted, SDL_AudioSpec *got,
                                             int changes) {
    return device =
               server_is_up ? __real_SDL_OpenAudioDevice(name, capture, wanted, got, changes) : 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static void fill(void *context, float *samples, int frames) {
    (void)context;
    memset(samples, 0, 2 * sizeof(float) * frames);
}

static bool is_lost_after_a_removal(bool server_stays) {
    server_is_up = true;
    Speaker *speaker = speaker_open(48000, fill, NULL, &(Error){""});
    assert_non_null(speaker);
    server_is_up = server_stays;
    assert_false(speaker_is_lost(speaker));
    SDL_PushEvent(&(SDL_Event){.adevice = {.type = SDL_AUDIODEVICEREMOVED}});
    bool lost = speaker_is_lost(speaker);
    speaker_close(speaker);
    return lost;
}

TEST(the_end_of_the_server_is_noticed) {
    assert_true(is_lost_after_a_removal(false));
}

TEST(the_removal_of_another_device_does_not_stop_the_sound) {
    assert_false(is_lost_after_a_removal(true));
}

TEST(a_device_that_asks_for_nothing_is_lost_but_not_after_one_long_wait) {
    server_is_up = true;
    Speaker *speaker = speaker_open(48000, fill, NULL, &(Error){""});
    SDL_PauseAudioDevice(device, 1);
    assert_false(speaker_is_lost(speaker));
    now += 3600;
    int ticks = 0;
    for (; ticks < 1000 && !speaker_is_lost(speaker); ticks++)
        now += 1.0 / 60;
    assert_in_range(ticks, 60, 180);
    speaker_close(speaker);
}

int main(void) {
    SDL_setenv("SDL_AUDIODRIVER", "disk", 1);
    SDL_setenv("SDL_DISKAUDIOFILE", "/dev/null", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_of_the_server_is_noticed),
        cmocka_unit_test(the_removal_of_another_device_does_not_stop_the_sound),
        cmocka_unit_test(a_device_that_asks_for_nothing_is_lost_but_not_after_one_long_wait),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    SDL_Quit();
    return failures;
}
