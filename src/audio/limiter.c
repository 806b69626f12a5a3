#include "audio/limiter.h"

#include "base/geometry.h"

// Longer than half a wave of the deepest note, so that the gain does not follow the wave.
enum { HOLD_FRAMES = 1500 };
// Of the reduction, in each frame: it halves in about 70 ms.
#define RELEASE 2e-4

static void follow_peak(Limiter *limiter, double peak) {
    double needed = peak > 1 ? 1 - 1 / peak : 0;
    // A peak that the release would uncover before it leaves the delay holds the reduction too.
    if (needed > limiter->reduction * (1 - RELEASE * (LIMITER_DELAY_FRAMES + 1))) {
        limiter->reduction = MAX(limiter->reduction, needed);
        limiter->hold_frames = HOLD_FRAMES;
    } else if (limiter->hold_frames > 0) {
        limiter->hold_frames--;
    } else {
        limiter->reduction = limiter->reduction > 1e-6 ? limiter->reduction * (1 - RELEASE) : 0;
    }
}

// The mean of the last reductions makes the attack a ramp, complete when the peak comes out.
void limiter_run(Limiter *limiter, float *samples, int frames) {
    for (int i = 0; i < frames; i++, samples += 2) {
        follow_peak(limiter, MAX(fabsf(samples[0]), fabsf(samples[1])));
        int at = limiter->next;
        limiter->next = (at + 1) % LIMITER_DELAY_FRAMES;
        limiter->reduction_sum += limiter->reduction - limiter->reductions[at];
        limiter->reductions[at] = limiter->reduction;
        float gain = (float)(1 - limiter->reduction_sum / LIMITER_DELAY_FRAMES);
        for (int c = 0; c < 2; c++) {
            float sample = limiter->delayed[at][c] * gain;
            limiter->delayed[at][c] = samples[c];
            samples[c] = CLAMP(sample, -1.0f, 1.0f);
        }
    }
}
