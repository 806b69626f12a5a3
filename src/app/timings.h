// The spread of a duration over any number of frames, in fixed memory and to within 0.3%.
#pragma once

#include <stdint.h>

enum { TIMING_STEPS = 128, TIMING_OCTAVES = 32 }; // from 0.1 microseconds to 7 minutes

// Starts as all zeros.
typedef struct Timings {
    uint64_t count;
    uint32_t buckets[TIMING_STEPS * TIMING_OCTAVES];
} Timings;

void timings_add(Timings *timings, double seconds);
// The median at 0.5. Gives 0 when nothing was added.
double timings_quantile_ms(const Timings *timings, double quantile);
