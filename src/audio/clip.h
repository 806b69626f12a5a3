// A sound file that has been loaded. A short one is decoded whole. Of a long one only the beginning
// is, and a Stream decodes the rest as it plays. A clip never changes, so any thread may use it.
#pragma once

#include <stdatomic.h>

#include "asset/sound/sound.h"
#include "base/text.h"
#include "platform/files.h"

typedef struct SoundClip {
    atomic_int holders;
    char *path;
    SoundFormat format;
    float *samples; // interleaved
    int64_t decoded_frames;
    Text file; // of a long clip, unless it is too large to keep
    bool starts_abruptly, ends_abruptly;
} SoundClip;

// The caller is the first holder. The message starts with the path.
SoundClip *clip_load(const char *path, Error *error);
SoundClip *clip_hold(SoundClip *clip);
void clip_release(SoundClip *clip);

static inline bool clip_is_streamed(const SoundClip *clip) {
    return clip->decoded_frames < clip->format.frames;
}

// Starts as all zeros.
typedef struct ClipReader {
    ByteSource file;
    Decoder *decoder;
} ClipReader;

// Close the reader even if this fails.
bool clip_reader_open(ClipReader *reader, const SoundClip *clip, SoundFormat *format, Error *error);
void clip_reader_close(ClipReader *reader);

// Playback counts *unrolled* frames, which keep rising through the repeats of a loop.
static inline int64_t loop_wrap(LoopPoints loop, int64_t unrolled) {
    if (!loop.end || unrolled < loop.end)
        return unrolled;
    return loop.start + (unrolled - loop.start) % (loop.end - loop.start);
}
