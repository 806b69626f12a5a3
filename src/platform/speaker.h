// The sound device.
#pragma once

#include "base/error.h"

// Writes `frames` pairs of a left and a right sample. Runs on the device's own thread.
typedef void SpeakerFill(void *context, float *samples, int frames);

typedef struct Speaker Speaker;

// Opens the default device and starts calling `fill`.
Speaker *speaker_open(int rate, SpeakerFill *fill, void *context, Error *error);
// `fill` has returned for the last time when this does.
void speaker_close(Speaker *speaker);
// Whether the device has been unplugged, or its server has ended. Ask in every tick.
bool speaker_is_lost(Speaker *speaker);
