#include "audio/stream.h"

#include "base/geometry.h"
#include "platform/clock.h"
#include "platform/workers.h"

enum { RING_FRAMES = 1 << 17, PIECE_FRAMES = 4096 };
#define FEEDER_REST_SECONDS 0.01

struct Stream {
    atomic_int holders;
    SoundClip *clip;
    LoopPoints loop;
    // The ring holds the frames from `needed` up to `end`, if any. Both only rise.
    _Atomic int64_t needed, end;
    float *ring;

    // The filler's own.
    int64_t unbroken_from; // the first frame after the last jump
    ClipReader reader;
    bool failed;
    Stream *next;
};

Stream *stream_create(SoundClip *clip, LoopPoints loop, int64_t first) {
    Stream *stream = memory_zeroed(1, sizeof *stream);
    stream->holders = 1;
    stream->clip = clip_hold(clip);
    stream->loop = loop;
    stream->end = stream->unbroken_from = clip->decoded_frames;
    stream->needed = MAX(first, clip->decoded_frames);
    return stream;
}

void stream_release(Stream *stream) {
    if (!stream || --stream->holders > 0)
        return;
    clip_reader_close(&stream->reader);
    clip_release(stream->clip);
    free(stream->ring);
    free(stream);
}

void stream_discard_before(Stream *stream, int64_t frame) {
    if (frame > stream->needed)
        stream->needed = frame;
}

int64_t stream_end(const Stream *stream) {
    return stream->end;
}

static float *ring_at(const Stream *stream, int64_t frame) {
    return stream->ring + frame % RING_FRAMES * stream->clip->format.channels;
}

const float *stream_samples(const Stream *stream, int64_t frame, int64_t *count) {
    *count = MIN(*count, RING_FRAMES - frame % RING_FRAMES);
    return ring_at(stream, frame);
}

static bool open_reader(Stream *stream, Error *error) {
    const SoundClip *clip = stream->clip;
    SoundFormat format;
    return clip_reader_open(&stream->reader, clip, &format, error) &&
           (format.channels == clip->format.channels ||
            error_set(error, "%s: the file has changed since it was loaded", clip->path));
}

static int64_t decode(Stream *stream, int64_t frame, int64_t count, float *samples) {
    const SoundClip *clip = stream->clip;
    Error error;
    if (stream->failed)
        return 0;
    if (!stream->reader.decoder && !open_reader(stream, &error)) {
        report("%s", error.message);
        stream->failed = true;
        return 0;
    }
    int64_t done = decoder_read(stream->reader.decoder, frame, count, samples);
    if (done < count) {
        report("%s: damaged or cut short at %.3f seconds; the rest is silent", clip->path,
               (double)(frame + done) / clip->format.rate);
        stream->failed = true;
    }
    return done;
}

// Returns how many of the frames it wrote.
static int64_t produce(Stream *stream, int64_t unrolled, int64_t count) {
    size_t frame_bytes = stream->clip->format.channels * sizeof(float);
    LoopPoints loop = stream->loop;
    float *samples = ring_at(stream, unrolled);
    // A short loop is still in the ring, which saves a seek for each repeat.
    int64_t length = loop.end - loop.start;
    if (loop.end && unrolled >= loop.end && length <= RING_FRAMES / 2 &&
        unrolled - length >= stream->unbroken_from) {
        for (int64_t i = 0; i < count; i++)
            memcpy(ring_at(stream, unrolled + i), ring_at(stream, unrolled + i - length),
                   frame_bytes);
        return count;
    }
    int64_t frame = loop_wrap(loop, unrolled);
    count = MIN(count, (loop.end ? loop.end : stream->clip->format.frames) - frame);
    int64_t done = decode(stream, frame, count, samples);
    memset((char *)samples + done * frame_bytes, 0, (count - done) * frame_bytes);
    return count;
}

bool stream_fill(Stream *stream) {
    const SoundFormat *format = &stream->clip->format;
    int64_t needed = stream->needed, end = stream->end;
    if (needed > end)
        end = stream->unbroken_from = needed;
    if (end + PIECE_FRAMES > needed + RING_FRAMES || (!stream->loop.end && end >= format->frames))
        return false;
    if (!stream->ring)
        stream->ring = memory_resize(NULL, RING_FRAMES, format->channels * sizeof(float));
    stream->end = end + produce(stream, end, MIN(PIECE_FRAMES, RING_FRAMES - end % RING_FRAMES));
    return true;
}

struct Feeder {
    Thread *thread;
    atomic_bool stopping;
    Stream *_Atomic arrivals;
    Stream *streams; // the thread's own
};

static void take_arrivals(Feeder *feeder) {
    for (Stream *stream = atomic_exchange(&feeder->arrivals, NULL), *next; stream; stream = next) {
        next = stream->next;
        stream->next = feeder->streams;
        feeder->streams = stream;
    }
}

// Returns whether any stream had room.
static bool feed_each(Feeder *feeder, bool dropping_all) {
    take_arrivals(feeder);
    bool fed = false;
    for (Stream **link = &feeder->streams, *stream; (stream = *link);) {
        if (dropping_all || stream->holders == 1) {
            *link = stream->next;
            stream_release(stream);
        } else {
            fed |= stream_fill(stream);
            link = &stream->next;
        }
    }
    return fed;
}

static int feed(void *context) {
    Feeder *feeder = context;
    while (!feeder->stopping)
        if (!feed_each(feeder, false))
            clock_sleep(FEEDER_REST_SECONDS);
    return 0;
}

Feeder *feeder_create(Error *error) {
    Feeder *feeder = memory_zeroed(1, sizeof *feeder);
    if ((feeder->thread = thread_start("streams", feed, feeder, error)))
        return feeder;
    free(feeder);
    return NULL;
}

void feeder_destroy(Feeder *feeder) {
    feeder->stopping = true;
    thread_join(feeder->thread);
    feed_each(feeder, true);
    free(feeder);
}

void feeder_add(Feeder *feeder, Stream *stream) {
    stream->holders++;
    stream->next = feeder->arrivals;
    while (!atomic_compare_exchange_weak(&feeder->arrivals, &stream->next, stream))
        continue;
}
