// miniaudio's decoder of single MPEG audio frames, which its own header does not declare.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The decoder's state takes so many bytes, and starts as all zeros.
extern const size_t MINIAUDIO_MP3_STATE_BYTES;

// `size` includes the frame's `padding`, and is at most 2304. Writes up to 1152 samples for each
// channel, interleaved, and returns how many: 0 if the frame is damaged or needs earlier ones.
int miniaudio_mp3_decode(void *state, const uint8_t *frame, int size, int padding, float *samples);
