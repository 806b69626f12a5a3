#include "app/timings.h"

#include "base/geometry.h"

#define SHORTEST_SECONDS 1e-7

void timings_add(Timings *timings, double seconds) {
    double bucket = log2(MAX(seconds / SHORTEST_SECONDS, 1)) * TIMING_STEPS;
    timings->buckets[(int)MIN(bucket, TIMING_STEPS * TIMING_OCTAVES - 1)]++;
    timings->count++;
}

double timings_quantile_ms(const Timings *timings, double quantile) {
    uint64_t seen = 0, wanted = (uint64_t)ceil((double)timings->count * quantile);
    for (int bucket = 0; wanted && bucket < TIMING_STEPS * TIMING_OCTAVES; bucket++)
        if ((seen += timings->buckets[bucket]) >= wanted)
            return exp2((bucket + 0.5) / TIMING_STEPS) * SHORTEST_SECONDS * 1000;
    return 0;
}
