#include "app/pacer.h"

#include "base/geometry.h"

// A longer gap between frames is a stall, and is not made up for.
#define LONGEST_FRAME_SECONDS 0.25
// A frame starts no further tick once its ticks have taken this long.
#define TICK_BUDGET_SECONDS 0.05

Pacer pacer_start(double tick_rate, double now) {
    return (Pacer){1 / tick_rate, 1 / tick_rate, now, 0};
}

void pacer_begin_frame(Pacer *pacer, double now) {
    pacer->owed_seconds += MIN(now - pacer->frame_start, LONGEST_FRAME_SECONDS);
    pacer->frame_start = now;
    pacer->frame_ticks = 0;
}

bool pacer_take_tick(Pacer *pacer, double now) {
    if (pacer->frame_ticks > 0 && now - pacer->frame_start > TICK_BUDGET_SECONDS)
        pacer->owed_seconds = fmod(pacer->owed_seconds, pacer->tick_seconds);
    if (pacer->owed_seconds < pacer->tick_seconds)
        return false;
    pacer->owed_seconds -= pacer->tick_seconds;
    pacer->frame_ticks++;
    return true;
}

double pacer_between(const Pacer *pacer) {
    return MIN(pacer->owed_seconds / pacer->tick_seconds, 1);
}
