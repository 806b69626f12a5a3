#include "asset/sound/sound.h"

#include <sndfile.h>
#include <stdio.h>

#include "asset/sound/mp3.h"
#include "base/geometry.h"
#include "base/memory.h"

enum { CHUNK_FRAMES = 1024 };
// A float file may go past full scale, but not so far that a sum overflows.
#define LOUDEST 16.0f
// Anything less is silence, and could become a denormal, which is slow.
#define FAINTEST 1e-12f

struct Decoder {
    ByteSource bytes;
    Mp3Header header;
    int64_t size;
    int64_t offset; // a seek reads nothing, since in a compressed archive it is slow
    SNDFILE *file;
    SF_INFO info;
    int64_t next; // the frame that the file gives next; negative when unknown
    float chunk[CHUNK_FRAMES * SOUND_MAX_CHANNELS];
};

static sf_count_t file_size(void *decoder) {
    return ((Decoder *)decoder)->size;
}

static sf_count_t file_tell(void *decoder) {
    return ((Decoder *)decoder)->offset;
}

static sf_count_t file_seek(sf_count_t offset, int whence, void *context) {
    Decoder *decoder = context;
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? decoder->offset : decoder->size;
    if (offset < -from || offset > INT64_MAX - from)
        return -1;
    return decoder->offset = from + offset;
}

static sf_count_t file_read(void *bytes, sf_count_t size, void *context) {
    Decoder *decoder = context;
    const Mp3Header *header = &decoder->header;
    size = MIN(size, decoder->size - decoder->offset);
    int64_t done = CLAMP(header->size - decoder->offset, 0, MAX(size, 0));
    if (done)
        memcpy(bytes, header->bytes + decoder->offset, done);
    if (done < size)
        done += (int64_t)decoder->bytes.read(
            decoder->bytes.context, decoder->offset + done - header->size + header->skipped,
            (char *)bytes + done, size - done);
    decoder->offset += done;
    return done;
}

static bool open_file(Decoder *decoder, Error *error) {
    static SF_VIRTUAL_IO access = {file_size, file_seek, file_read, NULL, file_tell};
    if (decoder->bytes.size == 0)
        return error_set(error, "the file is empty");
    mp3_supply_header(decoder->bytes, &decoder->header);
    decoder->size = decoder->header.size + decoder->bytes.size - decoder->header.skipped;
    decoder->file = sf_open_virtual(&access, SFM_READ, &decoder->info, decoder);
    if (decoder->file)
        return true;
    if (sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT)
        return error_set(error, "not a WAV, Ogg, FLAC or MP3 file");
    return error_set(error, "cannot decode it: %s", sf_strerror(NULL));
}

static bool check_limits(const SF_INFO *info, Error *error) {
    if (info->samplerate < SOUND_MIN_RATE || info->samplerate > SOUND_MAX_RATE)
        return error_set(error, "the sample rate is %d Hz, expected %d to %d", info->samplerate,
                         SOUND_MIN_RATE, SOUND_MAX_RATE);
    if (info->channels > SOUND_MAX_CHANNELS)
        return error_set(error, "it has %d channels, and the limit is %d", info->channels,
                         SOUND_MAX_CHANNELS);
    if (info->frames == SF_COUNT_MAX)
        return error_set(error, "its length is unknown: it is cut short, or was never finished");
    if (info->frames > (int64_t)info->samplerate * SOUND_MAX_HOURS * 3600)
        return error_set(error, "longer than the limit of %d hours", SOUND_MAX_HOURS);
    return info->frames > 0 || error_set(error, "it holds no samples");
}

Decoder *decoder_open(ByteSource bytes, SoundFormat *format, Error *error) {
    Decoder *decoder = memory_zeroed(1, sizeof *decoder);
    decoder->bytes = bytes;
    const SF_INFO *info = &decoder->info;
    if (!open_file(decoder, error) || !check_limits(info, error)) {
        decoder_close(decoder);
        return NULL;
    }
    *format = (SoundFormat){info->samplerate, MIN(info->channels, 2), info->frames,
                            (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG};
    return decoder;
}

void decoder_close(Decoder *decoder) {
    if (decoder->file)
        sf_close(decoder->file);
    free(decoder);
}

static float tame(float sample) {
    return fabsf(sample) > FAINTEST ? CLAMP(sample, -LOUDEST, LOUDEST) : 0;
}

// A letter for each channel: front Left and Right, Centre, another left or right, or bass (-).
static const char *speakers_of(const SF_INFO *info) {
    static const char *const ORDERS[2][SOUND_MAX_CHANNELS - 2] = {
        {"LRC", "LRlr", "LRClr", "LRC-lr", "LRC-Clr", "LRC-lrlr"},
        {"LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"}, // in Ogg
    };
    return ORDERS[(info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG][info->channels - 3];
}

static float share_of(char speaker, const char *side) {
    return speaker == side[0] ? 1 : speaker == side[1] || speaker == 'C' ? sqrtf(0.5f) : 0;
}

static void convert_chunk(const Decoder *decoder, int64_t frames, float *samples) {
    int channels = decoder->info.channels;
    if (channels <= 2) {
        for (int64_t i = 0; i < frames * channels; i++)
            samples[i] = tame(decoder->chunk[i]);
        return;
    }
    const char *speakers = speakers_of(&decoder->info);
    for (int64_t i = 0; i < frames * 2; i++) {
        samples[i] = 0;
        for (int c = 0; c < channels; c++)
            samples[i] += tame(decoder->chunk[i / 2 * channels + c]) *
                          share_of(speakers[c], i % 2 ? "Rr" : "Ll");
    }
}

static int64_t read_chunk(Decoder *decoder, int64_t wanted) {
    int64_t frames = sf_readf_float(decoder->file, decoder->chunk, MIN(wanted, CHUNK_FRAMES));
    decoder->next = frames > 0 ? decoder->next + frames : -1;
    return frames;
}

static bool go_to(Decoder *decoder, int64_t frame) {
    if (decoder->next < 0 || frame < decoder->next ||
        frame - decoder->next > decoder->info.samplerate)
        decoder->next = sf_seek(decoder->file, frame, SEEK_SET);
    while (decoder->next >= 0 && decoder->next < frame)
        read_chunk(decoder, frame - decoder->next);
    return decoder->next == frame;
}

int64_t decoder_read(Decoder *decoder, int64_t first, int64_t count, float *samples) {
    if (!go_to(decoder, first))
        return 0;
    int64_t done = 0;
    for (int64_t frames; done < count && (frames = read_chunk(decoder, count - done)) > 0;) {
        convert_chunk(decoder, frames, samples + done * MIN(decoder->info.channels, 2));
        done += frames;
    }
    return done;
}
