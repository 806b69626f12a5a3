// Reads a signal between its samples, through a Kaiser-windowed sinc. A *step* is how many frames
// of the source one frame of the output moves on.
#pragma once

enum {
    RESAMPLE_MAX_STEP = 64,
    // No filter reads further than this to either side.
    RESAMPLE_MAX_REACH = 16 * RESAMPLE_MAX_STEP,
    FILTERS_AN_OCTAVE = 8,
};

typedef struct SincFilter {
    int reach, phases;
    float weights[]; // phases + 1 rows of 2 * reach
} SincFilter;

// Starts as all zeros. Above a step of 1 the filter must narrow, or high notes would alias.
typedef struct SincFilters {
    SincFilter *by_step[6 * FILTERS_AN_OCTAVE + 1];
} SincFilters;

// Makes the filter on first use. It lasts until filters_free.
const SincFilter *filters_find(SincFilters *filters, double step);
void filters_free(SincFilters *filters);

// Writes the signal at `position`, `position + step` and so on, where position 0 is
// `source[c][filter->reach - 1]`.
void resample(const SincFilter *filter, int channels, float *const source[2], double position,
              double step, int count, float *const output[2]);
