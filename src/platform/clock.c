#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include "platform/clock.h"

#include <SDL.h>
#include <time.h>

double clock_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

// SDL_Delay counts whole milliseconds, which is too coarse to pace frames.
void clock_sleep(double seconds) {
    if (seconds <= 0)
        return;
    struct timespec wait = {.tv_sec = (time_t)seconds};
    wait.tv_nsec = (long)((seconds - (double)wait.tv_sec) * 1e9);
    nanosleep(&wait, NULL);
}

int64_t clock_calendar(void) {
    return time(NULL);
}

void clock_use_utc(void) {
    SDL_setenv("TZ", "UTC0", 1);
    tzset();
}

uint64_t clock_seed(void) {
    return (uint64_t)time(NULL) << 32 ^ SDL_GetPerformanceCounter();
}
