// What a sound is like, whichever file it comes from.
#pragma once

#include <stdint.h>

enum {
    SOUND_MIN_RATE = 1000,
    SOUND_MAX_RATE = 384000,
    SOUND_MAX_CHANNELS = 8,
    SOUND_MAX_HOURS = 24
};

// A frame is one sample of each channel. Those from `start` up to `end` repeat; with an `end` of 0,
// none do.
typedef struct LoopPoints {
    int64_t start, end;
} LoopPoints;

typedef struct SoundFormat {
    int rate;
    int channels; // 1 or 2: surround sound is mixed down
    int64_t frames;
    LoopPoints loop; // as the file marks it, or else the whole
} SoundFormat;
