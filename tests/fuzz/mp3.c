#include "asset/sound/mp3.h"

#include "fuzz.h"

static size_t read_bytes(void *context, int64_t offset, void *bytes, size_t size) {
    const Text *file = context;
    REQUIRE(offset >= 0 && (size_t)offset + size <= file->count);
    memcpy(bytes, file->items + offset, size);
    return size;
}

void fuzz(const Text *file) {
    Mp3Header header = {0};
    mp3_supply_header((ByteSource){(void *)file, (int64_t)file->count, read_bytes}, &header);
    REQUIRE(header.size >= 0 && header.size <= (int64_t)sizeof header.bytes);
    REQUIRE(header.skipped >= 0 && header.skipped <= (int64_t)file->count);
}
