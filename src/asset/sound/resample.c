#include "asset/sound/resample.h"

#include "base/geometry.h"
#include "base/memory.h"

// For a step of 1. A wider filter is as much smoother, and so needs fewer phases.
enum { REACH = RESAMPLE_MAX_REACH / RESAMPLE_MAX_STEP, PHASES = 256 };
// As a fraction of the lower of the two sample rates.
#define CUTOFF 0.45
#define KAISER_BETA 9.0

typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-10 * sum; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

// `distance` is in frames at the lower rate.
static double weight_at(double distance) {
    double across = distance / REACH, angle = 2 * PI * CUTOFF * distance;
    if (fabs(across) >= 1)
        return 0;
    return (angle == 0 ? 1 : sin(angle) / angle) *
           bessel_i0(KAISER_BETA * sqrt(1 - across * across));
}

static SincFilter *filter_create(double step) {
    int reach = 4 * (int)ceil(REACH * step / 4), phases = (int)ceil(PHASES / step);
    size_t taps = 2 * (size_t)reach;
    SincFilter *filter = memory_zeroed(1, sizeof *filter + (phases + 1) * taps * sizeof(float));
    filter->reach = reach;
    filter->phases = phases;
    for (int phase = 0; phase <= phases; phase++) {
        float *row = filter->weights + phase * taps;
        double sum = 0;
        for (size_t i = 0; i < taps; i++)
            sum += row[i] =
                (float)weight_at(((double)i - (reach - 1) - (double)phase / phases) / step);
        for (size_t i = 0; i < taps; i++)
            row[i] = (float)(row[i] / sum);
    }
    return filter;
}

const SincFilter *filters_find(SincFilters *filters, double step) {
    int index = step <= 1 ? 0 : (int)ceil(log2(step) * FILTERS_AN_OCTAVE);
    if (!filters->by_step[index])
        filters->by_step[index] = filter_create(exp2((double)index / FILTERS_AN_OCTAVE));
    return filters->by_step[index];
}

void filters_free(SincFilters *filters) {
    for (size_t i = 0; i < COUNT_OF(filters->by_step); i++)
        free(filters->by_step[i]);
}

static inline float total(Four sums) {
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// Inlined once for each number of channels.
static inline __attribute__((always_inline)) void convolve(const SincFilter *filter, int channels,
                                                           float *const source[2], double position,
                                                           double step, int count,
                                                           float *const output[2]) {
    size_t taps = 2 * (size_t)filter->reach;
    for (int i = 0; i < count; i++) {
        double at = position + i * step;
        int frame = (int)at;
        double phase = (at - frame) * filter->phases;
        float between = (float)(phase - (int)phase);
        const float *row = filter->weights + (int)phase * taps;
        Four sums[2] = {{0}};
        for (size_t tap = 0; tap < taps; tap += 4) {
            Four before = *(const Four *)(row + tap), after = *(const Four *)(row + taps + tap);
            Four weights = before + (after - before) * between;
            for (int c = 0; c < channels; c++)
                sums[c] += weights * *(const Four *)(source[c] + frame + tap);
        }
        for (int c = 0; c < channels; c++)
            output[c][i] = total(sums[c]);
    }
}

void resample(const SincFilter *filter, int channels, float *const source[2], double position,
              double step, int count, float *const output[2]) {
    if (step == 1 && position == 0)
        for (int c = 0; c < channels; c++)
            memcpy(output[c], source[c] + filter->reach - 1, count * sizeof(float));
    else if (channels == 1)
        convolve(filter, 1, source, position, step, count, output);
    else
        convolve(filter, 2, source, position, step, count, output);
}
