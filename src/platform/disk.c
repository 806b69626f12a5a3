#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/clock.h"

#define PARTIAL_ENDING ".part"

static bool fail(const char *path, const char *doing, Error *error) {
    return error_set(error, "%s: cannot %s: %s", path, doing, strerror(errno));
}

bool disk_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool disk_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool disk_is_link(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 && S_ISLNK(about.st_mode);
}

int64_t disk_file_size(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? about.st_size : -1;
}

bool disk_lies_in(const char *path, const char *other) {
    char *inner = realpath(path, NULL), *outer = realpath(other, NULL);
    size_t length = outer ? strlen(outer) : 0;
    bool inside = inner && outer && strncmp(inner, outer, length) == 0 &&
                  (inner[length] == '/' || inner[length] == '\0' || length == 1);
    free(inner);
    free(outer);
    return inside;
}

bool disk_read(const char *path, Text *contents, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(path, "read it", error);
    text_clear(contents);
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        text_append(contents, block, size);
    bool ok = !ferror(file) || fail(path, "read it", error);
    fclose(file);
    return ok;
}

static size_t read_at(void *file, int64_t offset, void *bytes, size_t size) {
    ssize_t count = pread(fileno(file), bytes, size, offset);
    return count < 0 ? 0 : (size_t)count;
}

bool disk_open(const char *path, ByteSource *file) {
    int64_t size = disk_file_size(path);
    *file = (ByteSource){size < 0 ? NULL : fopen(path, "rb"), size, read_at};
    return file->context;
}

void disk_close(ByteSource file) {
    fclose(file.context);
}

static bool make_parents(const char *path, Strings *made, Error *error) {
    char *folder = memory_copy_string(path);
    bool ok = true;
    for (char *slash = folder; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0)
            ok = errno == EEXIST || fail(path, "make its folder", error);
        else if (made)
            strings_add(made, folder);
        *slash = '/';
    }
    free(folder);
    return ok;
}

bool disk_make_parents(const char *path, Error *error) {
    return make_parents(path, NULL, error);
}

static bool write_and_close(FILE *file, const void *bytes, size_t size) {
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool disk_create(const char *path, const Text *contents, Strings *made, Error *error) {
    if (!make_parents(path, made, error))
        return false;
    FILE *file = fopen(path, "wbx");
    if (!file)
        return fail(path, "make it", error);
    strings_add(made, path);
    return write_and_close(file, text_string(contents), contents->count) ||
           fail(path, "write it", error);
}

char *disk_real_name(const char *path) {
    char *real = realpath(path, NULL);
    char *name = memory_copy_string(real ? basename(real) : path);
    free(real);
    return name;
}

struct AtomicWriter {
    const char *path;
    Text temporary;
    FILE *file;
    int folder; // open for a durable file, with a shared lock that ends when the process does
};

AtomicWriter *atomic_writer_create(const char *path, int flags, Error *error) {
    if (!disk_make_parents(path, error))
        return NULL;
    AtomicWriter *writer = memory_zeroed(1, sizeof *writer);
    *writer = (AtomicWriter){.path = path, .folder = -1};
    const char *slash = strrchr(path, '/');
    text_format(&writer->temporary, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    if (flags & ATOMIC_DURABLE)
        writer->folder = open(writer->temporary.items, O_RDONLY | O_CLOEXEC);
    if (writer->folder >= 0)
        flock(writer->folder, LOCK_SH);
    text_format(&writer->temporary, "moth-%" PRIx64 PARTIAL_ENDING, clock_seed());
    if (writer->folder >= 0 || !(flags & ATOMIC_DURABLE)) {
        int file = open(writer->temporary.items, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        flags & ATOMIC_EXECUTABLE ? 0777 : 0666);
        if (file >= 0 && (writer->file = fdopen(file, "wb")))
            return writer;
    }
    fail(writer->path, "write it", error);
    text_clear(&writer->temporary);
    atomic_writer_destroy(writer);
    return NULL;
}

bool atomic_writer_write(AtomicWriter *writer, int64_t offset, const void *bytes, size_t size,
                         Error *error) {
    return (fseeko(writer->file, offset, SEEK_SET) == 0 &&
            fwrite(bytes, 1, size, writer->file) == size) ||
           fail(writer->path, "write it", error);
}

bool atomic_writer_commit(AtomicWriter *writer, int64_t size, Error *error) {
    FILE *file = writer->file;
    bool durable = writer->folder >= 0;
    if (fflush(file) != 0 || ftruncate(fileno(file), size) != 0 ||
        (durable && fsync(fileno(file)) != 0))
        return fail(writer->path, "write it", error);
    writer->file = NULL;
    if (fclose(file) != 0 || rename(writer->temporary.items, writer->path) != 0)
        return fail(writer->path, "write it", error);
    text_clear(&writer->temporary);
    // A rename lasts only once its folder is on the disk. Not every file system can sync one.
    return !durable || fsync(writer->folder) == 0 || errno == EINVAL ||
           fail(writer->path, "write it", error);
}

void atomic_writer_destroy(AtomicWriter *writer) {
    if (writer->file)
        fclose(writer->file);
    if (writer->temporary.count)
        unlink(writer->temporary.items);
    if (writer->folder >= 0)
        close(writer->folder);
    array_free(&writer->temporary);
    free(writer);
}

void atomic_writer_clear_leftovers(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    if (flock(dirfd(listing), LOCK_EX | LOCK_NB) == 0)
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (string_ends_with(entry->d_name, PARTIAL_ENDING))
                unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

bool disk_replace(const char *path, const void *bytes, size_t size, int flags, Error *error) {
    AtomicWriter *writer = atomic_writer_create(path, flags, error);
    if (!writer)
        return false;
    bool ok = atomic_writer_write(writer, 0, bytes, size, error) &&
              atomic_writer_commit(writer, (int64_t)size, error);
    atomic_writer_destroy(writer);
    return ok;
}

bool disk_write(const char *path, const void *bytes, size_t size, Error *error) {
    struct stat about;
    if (lstat(path, &about) != 0 || S_ISREG(about.st_mode))
        return disk_replace(path, bytes, size, 0, error);
    // A pipe, a device or a link is written through, never replaced. /dev/stdout may be a file that
    // already holds what the game has printed.
    FILE *file = fopen(path, strncmp(path, "/dev/", 5) == 0 ? "ab" : "wb");
    return (file && write_and_close(file, bytes, size)) || fail(path, "write it", error);
}

bool disk_move_to_backup(const char *path, Text *backup, Error *error) {
    struct stat about;
    if (lstat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return true;
    text_format(backup, "%s.old", path);
    while (lstat(backup->items, &about) == 0)
        text_format(backup, "~");
    if (rename(path, backup->items) == 0)
        return true;
    fail(path, "write it", error);
    array_free(backup);
    return false;
}

void disk_end_backup(const char *path, Text *backup, bool restore) {
    if (backup->count && restore)
        rename(backup->items, path);
    else if (backup->count)
        remove(backup->items);
    array_free(backup);
}

void disk_list(const char *folder, Strings *names) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            strings_add(names, entry->d_name);
    closedir(listing);
}

bool disk_make_temporary_folder(Text *path, Error *error) {
    const char *parent = getenv("TMPDIR");
    text_clear(path);
    text_format(path, "%s/moth-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(path->items) || fail(path->items, "make it", error);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place) {
    (void)about, (void)type, (void)place;
    remove(path);
    return 0;
}

void disk_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
