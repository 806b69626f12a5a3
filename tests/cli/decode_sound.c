// decode_sound FILE [FIRST COUNT]... prints a line with the rate, channels, frames and loop points,
// and then the samples of each range, as floats.
#include <inttypes.h>
#include <stdio.h>

#include "asset/sound/sound.h"
#include "base/memory.h"

static size_t read_file(void *file, int64_t offset, void *bytes, size_t size) {
    return fseek(file, offset, SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
}

static void print_range(Decoder *decoder, int channels, int64_t first, int64_t count) {
    float *samples = memory_resize(NULL, count, channels * sizeof(float));
    fwrite(samples, channels * sizeof(float), decoder_read(decoder, first, count, samples), stdout);
    free(samples);
}

int main(int count, char **arguments) {
    FILE *file = fopen(arguments[1], "rb");
    if (!file)
        return 2;
    fseek(file, 0, SEEK_END);
    SoundFormat format;
    Error error;
    Decoder *decoder = decoder_open((ByteSource){file, ftell(file), read_file}, &format, &error);
    if (decoder) {
        printf("%d %d %" PRId64 " %" PRId64 " %" PRId64 "\n", format.rate, format.channels,
               format.frames, format.loop.start, format.loop.end);
        for (int i = 2; i + 1 < count; i += 2)
            print_range(decoder, format.channels, atoll(arguments[i]), atoll(arguments[i + 1]));
        decoder_close(decoder);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    fclose(file);
    return !decoder;
}
