// Writes a hidden file beside `path`, which takes that name once it is whole. So whatever fails,
// the old file stays as it was. Messages start with the path.
#pragma once

#include "base/text.h"

typedef struct AtomicWriter AtomicWriter;

typedef enum AtomicFlags {
    ATOMIC_EXECUTABLE = 1,
    ATOMIC_DURABLE = 2, // it holds when the power fails too, which takes some milliseconds
} AtomicFlags;

// `path` outlives the writer, and its folder exists.
AtomicWriter *atomic_writer_create(const char *path, int flags, Error *error);
bool atomic_writer_write(AtomicWriter *writer, int64_t offset, const void *bytes, size_t size,
                         Error *error);
// Keeps the first `size` bytes.
bool atomic_writer_commit(AtomicWriter *writer, int64_t size, Error *error);
// Removes the hidden file, unless it was committed.
void atomic_writer_destroy(AtomicWriter *writer);

// Removes what killed writers have left in a folder of Moth's own, unless one is at work there.
void atomic_writer_clear_leftovers(const char *folder);
