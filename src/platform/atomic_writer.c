#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/atomic_writer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "platform/clock.h"

#define ENDING ".part"

struct AtomicWriter {
    const char *path;
    Text hidden;
    FILE *file;
    int folder; // open for a durable file, with a shared lock that ends when the process does
};

static bool fail(const AtomicWriter *writer, Error *error) {
    return error_set(error, "%s: cannot write it: %s", writer->path, strerror(errno));
}

AtomicWriter *atomic_writer_create(const char *path, int flags, Error *error) {
    AtomicWriter *writer = memory_zeroed(1, sizeof *writer);
    *writer = (AtomicWriter){.path = path, .folder = -1};
    const char *slash = strrchr(path, '/');
    text_format(&writer->hidden, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (flags & ATOMIC_DURABLE)
        writer->folder = open(writer->hidden.items, O_RDONLY | O_CLOEXEC);
    if (writer->folder >= 0)
        flock(writer->folder, LOCK_SH);
    text_format(&writer->hidden, "moth-%" PRIx64 ENDING, clock_seed());
    if (writer->folder >= 0 || !(flags & ATOMIC_DURABLE)) {
        int file = open(writer->hidden.items, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        flags & ATOMIC_EXECUTABLE ? 0777 : 0666);
        if (file >= 0 && (writer->file = fdopen(file, "wb")))
            return writer;
    }
    fail(writer, error);
    text_clear(&writer->hidden);
    atomic_writer_destroy(writer);
    return NULL;
}

bool atomic_writer_write(AtomicWriter *writer, int64_t offset, const void *bytes, size_t size,
                         Error *error) {
    return (fseeko(writer->file, offset, SEEK_SET) == 0 &&
            fwrite(bytes, 1, size, writer->file) == size) ||
           fail(writer, error);
}

bool atomic_writer_commit(AtomicWriter *writer, int64_t size, Error *error) {
    FILE *file = writer->file;
    bool durable = writer->folder >= 0;
    if (fflush(file) != 0 || ftruncate(fileno(file), size) != 0 ||
        (durable && fsync(fileno(file)) != 0))
        return fail(writer, error);
    writer->file = NULL;
    if (fclose(file) != 0 || rename(writer->hidden.items, writer->path) != 0)
        return fail(writer, error);
    text_clear(&writer->hidden);
    // A rename lasts only once its folder is on the disk. Not every file system can sync one.
    return !durable || fsync(writer->folder) == 0 || errno == EINVAL || fail(writer, error);
}

void atomic_writer_destroy(AtomicWriter *writer) {
    if (writer->file)
        fclose(writer->file);
    if (writer->hidden.count)
        unlink(writer->hidden.items);
    if (writer->folder >= 0)
        close(writer->folder);
    array_free(&writer->hidden);
    free(writer);
}

void atomic_writer_clear_leftovers(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    if (flock(dirfd(listing), LOCK_EX | LOCK_NB) == 0)
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (string_ends_with(entry->d_name, ENDING))
                unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}
