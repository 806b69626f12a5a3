// The records are those of PKWARE's APPNOTE.TXT, sections 4.3.12 to 4.3.16.
#include "asset/pack/zip.h"

#include <stdatomic.h>
#include <zlib.h>

#include "base/geometry.h"

enum { CENTRAL_BYTES = 46, END_BYTES = 22, END_64_BYTES = 56, LOCATOR_BYTES = 20 };
enum { TAIL_BYTES = END_64_BYTES + LOCATOR_BYTES + END_BYTES + 0xffff, MOST_BYTES = 1 << 28 };
enum { STORED = 0, DEFLATED = 8, BZIP2 = 12, LZMA = 14 };

typedef struct ZipEntry {
    char *path;
    int method;
    uint32_t crc;
    atomic_bool passed;
} ZipEntry;

struct ZipDirectory {
    ARRAY(ZipEntry) entries; // by path
};

static uint64_t number_at(const char *bytes, int size) {
    uint64_t number = 0;
    while (size-- > 0)
        number = number << 8 | (uint8_t)bytes[size];
    return number;
}

static bool read_before(ByteSource file, int64_t end, uint64_t size, Text *bytes) {
    if (size > (uint64_t)MIN(end, MOST_BYTES))
        return false;
    array_resize(bytes, size);
    return file.read(file.context, end - (int64_t)size, bytes->items, size) == size;
}

// It ends where the end records start, whatever has been put in front of the archive.
static bool read_records(ByteSource file, Text *bytes) {
    if (!read_before(file, file.size, MIN(file.size, TAIL_BYTES), bytes))
        return false;
    const char *tail = bytes->items;
    int64_t start = file.size - (int64_t)bytes->count;
    for (int64_t end = (int64_t)bytes->count - END_BYTES; end >= 0; end--) {
        if (memcmp(tail + end, "PK\5\6", 4) != 0)
            continue;
        int64_t end_64 = end - LOCATOR_BYTES - END_64_BYTES;
        return end_64 >= 0 && memcmp(tail + end_64, "PK\6\6", 4) == 0
                   ? read_before(file, start + end_64, number_at(tail + end_64 + 40, 8), bytes)
                   : read_before(file, start + end, number_at(tail + end + 12, 4), bytes);
    }
    return false;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const ZipEntry *)a)->path, ((const ZipEntry *)b)->path);
}

ZipDirectory *zip_directory_read(ByteSource archive) {
    Text records = {0};
    ZipDirectory *directory = memory_zeroed(1, sizeof *directory);
    bool found = read_records(archive, &records);
    for (size_t at = 0; found && at + CENTRAL_BYTES <= records.count;) {
        const char *record = records.items + at;
        size_t length = number_at(record + 28, 2);
        at += CENTRAL_BYTES + length + number_at(record + 30, 2) + number_at(record + 32, 2);
        if (at > records.count || memcmp(record, "PK\1\2", 4) != 0)
            break;
        char *path = memcpy(memory_zeroed(length + 1, 1), record + CENTRAL_BYTES, length);
        for (char *slash = path; (slash = strchr(slash, '\\'));) // as programs for DOS write it
            *slash = '/';
        *array_push(&directory->entries) =
            (ZipEntry){path, (int)number_at(record + 10, 2), .crc = number_at(record + 16, 4)};
    }
    array_free(&records);
    if (directory->entries.count) {
        qsort(directory->entries.items, directory->entries.count, sizeof(ZipEntry), compare_paths);
        return directory;
    }
    free(directory);
    return NULL;
}

void zip_directory_destroy(ZipDirectory *directory) {
    for (size_t i = 0; i < directory->entries.count; i++)
        free(directory->entries.items[i].path);
    array_free(&directory->entries);
    free(directory);
}

static bool has_crc(ByteSource file, uint32_t expected) {
    Bytef block[1 << 16];
    uLong crc = 0;
    for (int64_t at = 0; at < file.size; at += sizeof block) {
        size_t size = (size_t)MIN((int64_t)sizeof block, file.size - at);
        if (file.read(file.context, at, block, size) != size)
            return false;
        crc = crc32_z(crc, block, size);
    }
    return crc == expected;
}

bool zip_check_file(ZipDirectory *directory, const char *path, ByteSource contents, Error *error) {
    ZipEntry *entry = bsearch(&(ZipEntry){.path = (char *)path}, directory->entries.items,
                              directory->entries.count, sizeof(ZipEntry), compare_paths);
    if (!entry || entry->passed)
        return true;
    if (entry->method != STORED && entry->method != DEFLATED)
        return error_set(error,
                         "the zip archive has it compressed with method %d%s, which Moth cannot "
                         "read; zip it again with deflate",
                         entry->method,
                         entry->method == BZIP2  ? " (bzip2)"
                         : entry->method == LZMA ? " (LZMA)"
                                                 : "");
    entry->passed = has_crc(contents, entry->crc);
    return entry->passed || error_set(error, "the zip archive is damaged: this file's checksum "
                                             "(CRC) is wrong; download or zip it again");
}
