#include "asset/sound/sound.h"

#include "base/geometry.h"
#include "fuzz.h"

enum { READ_FRAMES = 700 };

static size_t read_bytes(void *context, int64_t offset, void *bytes, size_t size) {
    const Text *file = context;
    REQUIRE(offset >= 0 && (size_t)offset + size <= file->count);
    memcpy(bytes, file->items + offset, size);
    return size;
}

void fuzz(const Text *file) {
    SoundFormat format;
    Error error = {""};
    Decoder *decoder =
        decoder_open((ByteSource){(void *)file, (int64_t)file->count, read_bytes}, &format, &error);
    if (!decoder) {
        REQUIRE(error.message[0]);
        return;
    }
    REQUIRE(format.rate >= SOUND_MIN_RATE && format.rate <= SOUND_MAX_RATE);
    REQUIRE(format.channels == 1 || format.channels == 2);
    LoopPoints loop = format.loop;
    REQUIRE(loop.start >= 0 && loop.start < loop.end && loop.end <= format.frames);
    const int64_t starts[] = {0, MAX(format.frames - READ_FRAMES / 2, 0), format.frames / 2};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        float samples[2 * READ_FRAMES];
        int64_t frames = decoder_read(decoder, starts[i], READ_FRAMES, samples);
        REQUIRE(frames >= 0 && frames <= MIN(READ_FRAMES, format.frames - starts[i]));
        for (int64_t j = 0; j < frames * format.channels; j++)
            REQUIRE(isfinite(samples[j]));
    }
    decoder_close(decoder);
}
