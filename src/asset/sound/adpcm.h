// The kinds of ADPCM whose blocks stand alone.
#pragma once

#include <stdint.h>

enum { APPLE_ADPCM_BYTES = 34, APPLE_ADPCM_FRAMES = 64 }; // a block has the bytes for each channel

// How many frames a block of so many bytes holds.
int64_t ima_adpcm_frames(int64_t bytes, int64_t channels);
int64_t ms_adpcm_frames(int64_t bytes, int64_t channels);

// These write interleaved samples. `frames` is at least 1.
void ima_adpcm_decode(const uint8_t *block, int64_t frames, int64_t channels, float *samples);
void ms_adpcm_decode(const uint8_t *block, int64_t frames, int64_t channels, float *samples);
void apple_adpcm_decode(const uint8_t *block, int64_t channels, float *samples);
