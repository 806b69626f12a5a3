// Decides how many fixed ticks a frame runs. It is told the time, and reads no clock.
#pragma once

#include <stdbool.h>

typedef struct Pacer {
    double tick_seconds;
    double owed_seconds; // real time that no tick has covered yet
    double frame_start;
    int frame_ticks;
} Pacer;

// The first frame runs one tick.
Pacer pacer_start(double tick_rate, double now);
void pacer_begin_frame(Pacer *pacer, double now);
// Asked before each tick. Time that the game cannot catch up with is dropped: it slows down,
// and frames keep coming.
bool pacer_take_tick(Pacer *pacer, double now);
// Where the frame stands between the last two ticks, from 0 to 1.
double pacer_between(const Pacer *pacer);
