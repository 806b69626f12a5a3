#include "asset/sound/reader.h"

#include <stdio.h>
#include <string.h>

#include "base/geometry.h"

void reader_hide(Reader *reader, int64_t start, int64_t end) {
    reader->gap_start = start;
    reader->gap_size = end - start;
    reader->size -= reader->gap_size;
    reader->window_start = reader->window_end = 0;
}

static size_t read_file(const Reader *reader, int64_t offset, void *bytes, size_t size) {
    return size ? reader->file.read(reader->file.context, reader->start + offset, bytes, size) : 0;
}

size_t reader_read(const Reader *reader, int64_t offset, void *bytes, size_t size) {
    if (offset < 0 || offset >= reader->size)
        return 0;
    size = (size_t)MIN((int64_t)size, reader->size - offset);
    size_t before = (size_t)CLAMP(reader->gap_start - offset, 0, (int64_t)size);
    if (read_file(reader, offset, bytes, before) < before)
        return 0;
    return before + read_file(reader, offset + (int64_t)before + reader->gap_size,
                              (char *)bytes + before, size - before);
}

const uint8_t *reader_peek(Reader *reader, int64_t offset, size_t size) {
    if (offset < reader->window_start || offset + (int64_t)size > reader->window_end) {
        size_t held = 0;
        if (offset >= reader->window_start && offset < reader->window_end) {
            held = (size_t)(reader->window_end - offset);
            memmove(reader->window, reader->window + (offset - reader->window_start), held);
        }
        held += reader_read(reader, offset + (int64_t)held, reader->window + held,
                            sizeof reader->window - held);
        memset(reader->window + held, 0, sizeof reader->window - held);
        reader->window_start = offset;
        reader->window_end = offset + (int64_t)sizeof reader->window;
    }
    return reader->window + (offset - reader->window_start);
}

bool reader_has(Reader *reader, int64_t offset, const char *magic) {
    return memcmp(reader_peek(reader, offset, strlen(magic)), magic, strlen(magic)) == 0;
}

int64_t reader_number(Reader *reader, int64_t offset, int size) {
    uint64_t number = bytes_number(reader_peek(reader, offset, size), size, reader->big_endian);
    return (int64_t)MIN(number, UINT64_C(1) << 60);
}

double reader_float(Reader *reader, int64_t offset, int size) {
    return bits_float(bytes_number(reader_peek(reader, offset, size), size, reader->big_endian),
                      size);
}

size_t reader_next(Reader *reader, void *bytes, size_t size) {
    size = reader_read(reader, reader->cursor, bytes, size);
    reader->cursor += (int64_t)size;
    return size;
}

bool reader_seek(Reader *reader, int64_t offset, int whence) {
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? reader->cursor : reader->size;
    if (offset < -from || offset > reader->size - from)
        return false;
    reader->cursor = from + offset;
    return true;
}
