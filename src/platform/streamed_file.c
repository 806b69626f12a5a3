#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "platform/streamed_file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t read_at(void *file, int64_t offset, void *bytes, size_t size) {
    ssize_t count = pread(fileno(file), bytes, size, offset);
    return count < 0 ? 0 : (size_t)count;
}

bool streamed_file_open(const char *path, ByteSource *file) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    *file = (ByteSource){fopen(path, "rb"), about.st_size, read_at};
    return file->context;
}

void streamed_file_close(ByteSource file) {
    fclose(file.context);
}
