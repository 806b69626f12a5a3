// The part of a long clip that is about to be played, in unrolled frames. One thread fills it and
// one reads it, and neither waits for the other.
#pragma once

#include "audio/clip.h"

typedef struct Stream Stream;

// Touches no file. Nothing before the frame `first` will be read.
Stream *stream_create(SoundClip *clip, LoopPoints loop, int64_t first);
void stream_release(Stream *stream);

// The reader promises to read nothing before this frame any more.
void stream_discard_before(Stream *stream, int64_t frame);
// The frames before this one can be read.
int64_t stream_end(const Stream *stream);
// Lowers `count` to the number of frames that are contiguous there.
const float *stream_samples(const Stream *stream, int64_t frame, int64_t *count);

// Decodes one piece, and returns false if there is no room for one. A file that turns out to be
// damaged is reported, and gives silence.
bool stream_fill(Stream *stream);

// A thread that keeps streams full.
typedef struct Feeder Feeder;

Feeder *feeder_create(Error *error);
void feeder_destroy(Feeder *feeder);
// The feeder holds the stream until nothing else does.
void feeder_add(Feeder *feeder, Stream *stream);
