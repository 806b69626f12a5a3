// Sound files to samples, a piece at a time.
#pragma once

#include "asset/sound/format.h"
#include "base/error.h"
#include "base/source.h"

// For one thread at a time.
typedef struct Decoder Decoder;

// The bytes outlive the decoder. The caller adds the file's name to a message.
Decoder *decoder_open(ByteSource bytes, SoundFormat *format, Error *error);
void decoder_close(Decoder *decoder);

// Writes interleaved, finite samples from frame `first` on. Returns the number of frames, which is
// less than `count` where the file ends or is damaged.
int64_t decoder_read(Decoder *decoder, int64_t first, int64_t count, float *samples);
