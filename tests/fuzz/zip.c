#include "asset/pack/zip.h"

#include "fuzz.h"

static size_t read_bytes(void *context, int64_t offset, void *bytes, size_t size) {
    const Text *file = context;
    REQUIRE(offset >= 0 && (size_t)offset + size <= file->count);
    memcpy(bytes, text_string(file) + offset, size);
    return size;
}

void fuzz(const Text *file) {
    ByteSource source = {(void *)file, (int64_t)file->count, read_bytes};
    ZipDirectory *directory = zip_directory_read(source);
    if (!directory)
        return;
    Error error = {""};
    REQUIRE(zip_check_file(directory, "main.lua", source, &error) || error.message[0]);
    zip_directory_destroy(directory);
}
