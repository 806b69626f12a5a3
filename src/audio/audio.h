// Voices and buses as a game sees them. They move on with the ticks and never look at the mixer,
// which only follows them, so a game runs the same with any device or none. The caller checks all
// values.
#pragma once

#include "audio/output.h"
#include "schema/audio.h"

enum { MAX_VOICES = 256, MAX_PITCH = 8 };

typedef struct Audio Audio;

Audio *audio_create(double tick_rate, bool wants_device);
void audio_destroy(Audio *audio);
Output *audio_output(Audio *audio);

// Sends what has changed to the mixer, and moves on by a tick. See output_end_tick.
void audio_end_tick(Audio *audio, bool keep_history);

// Returns a voice that is not live, having stopped one if all were. Until it is started, its
// settings can still be read as they were.
int audio_claim_voice(Audio *audio);
// The loop is in seconds, with an end of 0 for none.
void voice_start(Audio *audio, int index, SoundClip *clip, int bus, double loop_start,
                 double loop_end, double fade_in_seconds);
double voice_get(const Audio *audio, int index, Setting setting);
// These do nothing to a voice that is not live.
void voice_set(Audio *audio, int index, Setting setting, double value);
void voice_fade(Audio *audio, int index, double volume, double seconds);
void voice_stop(Audio *audio, int index, double seconds);

// Whatever is done to MASTER_BUS applies to every voice.
double bus_get(const Audio *audio, int bus, Setting setting);
void bus_set(Audio *audio, int bus, Setting setting, double value);
void bus_fade(Audio *audio, int bus, double volume, double seconds);
void bus_stop(Audio *audio, int bus, double seconds);
