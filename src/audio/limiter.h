// Turns the mix down just ahead of a peak that would pass full scale, and slowly up again. A mix
// that stays within full scale is only delayed.
#pragma once

enum { LIMITER_DELAY_FRAMES = 64 };

// Starts as all zeros. A gain reduction is 1 minus the gain.
typedef struct Limiter {
    float delayed[LIMITER_DELAY_FRAMES][2];
    double reductions[LIMITER_DELAY_FRAMES], reduction_sum;
    double reduction;
    int hold_frames, next;
} Limiter;

// `samples` are left and right in turn.
void limiter_run(Limiter *limiter, float *samples, int frames);
