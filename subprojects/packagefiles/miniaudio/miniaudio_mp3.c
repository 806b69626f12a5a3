#include "miniaudio_mp3.h"

#define MA_API static
#define MA_DR_MP3_FLOAT_OUTPUT
#define MA_NO_DEVICE_IO
#define MA_NO_ENCODING
#define MA_NO_ENGINE
#define MA_NO_FLAC
#define MA_NO_GENERATION
#define MA_NO_NODE_GRAPH
#define MA_NO_RESOURCE_MANAGER
#define MA_NO_THREADING
#define MA_NO_WAV
#define MINIAUDIO_IMPLEMENTATION
#include "miniaudio.h"

const size_t MINIAUDIO_MP3_STATE_BYTES = sizeof(ma_dr_mp3dec);

int miniaudio_mp3_decode(void *state, const uint8_t *frame, int size, int padding, float *samples) {
    // The caller has found the frame, so the decoder need not look for one.
    ma_dr_mp3dec *decoder = state;
    memcpy(decoder->header, frame, sizeof decoder->header);
    decoder->free_format_bytes = size - padding;
    return ma_dr_mp3dec_decode_frame(decoder, frame, size, samples, &(ma_dr_mp3dec_frame_info){0});
}
