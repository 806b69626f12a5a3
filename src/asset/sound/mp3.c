#include "asset/sound/mp3.h"

#include <string.h>

#include "base/geometry.h"

enum { PEEK_BYTES = 48 };

// Reads a file forward in large pieces.
typedef struct Scanner {
    ByteSource file;
    int64_t start, end;
    uint8_t bytes[16384];
} Scanner;

// PEEK_BYTES bytes, or NULL if the file ends sooner. Offsets only rise.
static const uint8_t *peek(Scanner *scanner, int64_t offset) {
    if (offset + PEEK_BYTES > scanner->file.size)
        return NULL;
    if (offset + PEEK_BYTES > scanner->end) {
        int64_t kept = MAX(scanner->end - offset, 0);
        if (kept)
            memmove(scanner->bytes, scanner->bytes + (offset - scanner->start), kept);
        size_t size = MIN((int64_t)sizeof scanner->bytes, scanner->file.size - offset) - kept;
        if (scanner->file.read(scanner->file.context, offset + kept, scanner->bytes + kept, size) !=
            size)
            return NULL;
        scanner->start = offset;
        scanner->end = offset + kept + (int64_t)size;
    }
    return scanner->bytes + (offset - scanner->start);
}

static bool is_mpeg_1(const uint8_t *frame) {
    return (frame[1] & 0x18) == 0x18;
}

// 0 unless a frame of layer III starts here.
static int frame_size(const uint8_t *frame) {
    static const int KILOBITS[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
    };
    static const int RATES[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    int rate = RATES[frame[1] >> 3 & 3][frame[2] >> 2 & 3];
    int kilobits = KILOBITS[is_mpeg_1(frame)][frame[2] >> 4];
    if (frame[0] != 0xff || (frame[1] & 0xe6) != 0xe2 || !rate || !kilobits)
        return 0;
    return (is_mpeg_1(frame) ? 144000 : 72000) * kilobits / rate + (frame[2] >> 1 & 1);
}

// After the frame's first four bytes and its side information.
static int xing_offset(const uint8_t *frame) {
    bool mono = frame[3] >> 6 == 3;
    return 4 + (is_mpeg_1(frame) ? (mono ? 17 : 32) : (mono ? 9 : 17));
}

static int64_t skip_id3(Scanner *scanner, int64_t offset) {
    for (const uint8_t *tag; (tag = peek(scanner, offset)) && memcmp(tag, "ID3", 3) == 0;)
        offset += (tag[5] & 0x10 ? 20 : 10) + ((tag[6] & 127) << 21 | (tag[7] & 127) << 14 |
                                               (tag[8] & 127) << 7 | (tag[9] & 127));
    return offset;
}

// What lies between frames, or after them, is passed over.
static uint32_t count_frames(Scanner *scanner, int64_t offset, const uint8_t *first) {
    uint32_t count = 0;
    for (const uint8_t *frame; (frame = peek(scanner, offset = skip_id3(scanner, offset)));) {
        bool alike = (frame[1] | 1) == (first[1] | 1) && (frame[2] & 12) == (first[2] & 12);
        int size = alike ? frame_size(frame) : 0;
        count += size > 0;
        offset += MAX(size, 1);
    }
    return count;
}

void mp3_supply_header(ByteSource file, Mp3Header *header) {
    Scanner scanner = {.file = file};
    int64_t start = skip_id3(&scanner, 0);
    const uint8_t *first = peek(&scanner, start);
    if (!first || !frame_size(first))
        return;
    int at = xing_offset(first);
    if (memcmp(first + at, "Xing", 4) == 0 || memcmp(first + at, "Info", 4) == 0)
        return;
    // No checksum, no padding, and the highest bit rate, so that there is room.
    *header = (Mp3Header){{0xff, first[1] | 1, 0xe0 | (first[2] & 12), first[3]}, 0, start};
    header->size = frame_size(header->bytes);
    uint32_t count = count_frames(&scanner, start, header->bytes);
    const uint8_t tag[] = {'X', 'i', 'n', 'g', 0, 0, 0, 1}; // only a count of frames follows
    const uint8_t digits[] = {count >> 24, count >> 16 & 255, count >> 8 & 255, count & 255};
    memcpy(header->bytes + at, tag, sizeof tag);
    memcpy(header->bytes + at + sizeof tag, digits, sizeof digits);
}
