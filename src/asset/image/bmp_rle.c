#include "asset/image/bmp_rle.h"

#include "asset/image/byte_reader.h"

enum { FILE_HEADER_BYTES = 14, LEAST_INFO_BYTES = 40, RLE8 = 1, RLE4 = 2 };

typedef struct Header {
    Size size;
    bool top_down;
    int bits;
    ByteReader palette, runs;
} Header;

static bool read_header(const Text *file, Header *header) {
    ByteReader reader = byte_reader(file);
    header->palette = header->runs = reader;
    bool is_bmp = read_u16(&reader) == ('M' << 8 | 'B');
    read_bytes(&reader, 8);
    header->palette = read_bytes(&header->runs, read_u32(&reader));
    uint32_t info_bytes = read_u32(&reader);
    read_bytes(&header->palette, FILE_HEADER_BYTES);
    read_bytes(&header->palette, info_bytes);
    header->size.width = (int32_t)read_u32(&reader);
    int64_t height = (int32_t)read_u32(&reader);
    header->top_down = height < 0;
    header->size.height = (int)MIN(llabs(height), INT32_MAX);
    read_u16(&reader);
    header->bits = read_u16(&reader);
    uint32_t compression = read_u32(&reader);
    return is_bmp && info_bytes >= LEAST_INFO_BYTES &&
           ((compression == RLE8 && header->bits == 8) ||
            (compression == RLE4 && header->bits == 4));
}

bool bmp_rle_recognise(const Text *file, Size *size) {
    Header header;
    bool recognised = read_header(file, &header);
    *size = header.size;
    return recognised;
}

bool bmp_rle_decode(const Text *file, const Pixels *pixels, Error *error) {
    enum { END_OF_LINE, END_OF_PICTURE, MOVE };
    Header header;
    read_header(file, &header);
    uint32_t palette[256];
    for (size_t i = 0; i < COUNT_OF(palette); i++)
        palette[i] = 0xff000000 | read_u32(&header.palette);
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++)
        pixels->data[i] = palette[0];
    ByteReader *runs = &header.runs;
    // A file may stop after its last pixel.
    for (int x = 0, y = 0; y < pixels->height - (x >= pixels->width);) {
        int repeats = read_u8(runs), code = read_u8(runs);
        bool is_literal = !repeats && code > MOVE;
        ByteReader literal = read_bytes(runs, is_literal ? (code * header.bits + 15) / 16 * 2 : 0);
        if (runs->overrun)
            return error_set(error, "the picture is damaged or cut short");
        uint32_t *row = pixels_row(pixels, header.top_down ? y : pixels->height - 1 - y);
        for (int i = 0; i < (is_literal ? code : repeats) && x < pixels->width; i++) {
            int byte = is_literal ? literal.at[i * header.bits / 8] : code;
            row[x++] = palette[header.bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4];
        }
        if (repeats || is_literal)
            continue;
        if (code == END_OF_PICTURE)
            break;
        x = code == MOVE ? x + read_u8(runs) : 0;
        y += code == MOVE ? read_u8(runs) : 1;
        x = MIN(x, pixels->width);
    }
    return true;
}
