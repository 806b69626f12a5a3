#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/executable.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/auxv.h>

#include "platform/streamed_file.h"

// Leads to the file that the kernel started, even once that is moved or replaced.
#define STARTED_FILE "/proc/self/exe"
enum { LINE_BYTES = 4096 + 128 };

typedef struct Stamp {
    char tag[24];
    int64_t runtime_bytes; // 0 where no game follows
} Stamp;

// A copy of the executable has this changed, so the compiler must not take its value for granted.
static volatile Stamp stamp = {"moth: the game starts at", 0};

// The kernel has loaded no interpreter where it was given ld.so itself, as in `ld.so moth`. Then
// this program is the file that its own code is mapped from.
const char *executable_path(void) {
    static char line[LINE_BYTES];
    static const char *path;
    FILE *maps = path || getauxval(AT_BASE) ? NULL : fopen("/proc/self/maps", "r");
    while (maps && !path && fgets(line, sizeof line, maps)) {
        line[strcspn(line, "\n")] = '\0';
        if (strtoumax(strchr(line, '-') + 1, NULL, 16) > (uintptr_t)executable_path)
            path = strchr(line, '/');
    }
    if (maps)
        fclose(maps);
    return path ? path : STARTED_FILE;
}

bool executable_has_game(void) {
    return stamp.runtime_bytes != 0;
}

bool executable_read_runtime(Text *runtime, Error *error) {
    ByteSource file;
    if (!streamed_file_open(executable_path(), &file))
        return error_set(error, "%s: cannot read Moth's own executable", executable_path());
    Stamp now = stamp;
    size_t size = (size_t)(now.runtime_bytes ? now.runtime_bytes : file.size);
    array_resize(runtime, size);
    bool whole = file.read(file.context, 0, runtime->items, size) == size;
    streamed_file_close(file);
    char *place = whole ? memmem(runtime->items, size, &now, sizeof now) : NULL;
    if (!place)
        return error_set(error, "Moth's own executable has been changed, and cannot take a game");
    now.runtime_bytes = (int64_t)size;
    memcpy(place, &now, sizeof now);
    return true;
}
