// A durable write, with each of its steps made to fail. The linker sends the calls here.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "platform/disk.h"
#include "support/check.h"

#define OLD "the old save"
#define NEW "the new save, which is longer"

static struct {
    bool watching;
    int steps_left; // until the one that fails
    Text path, steps;
} disk;

static bool holds(const char *expected) {
    bool watching = disk.watching;
    disk.watching = false;
    Text contents = {0};
    bool same = disk_read(disk.path.items, &contents, &(Error){""}) &&
                strcmp(text_string(&contents), expected) == 0;
    array_free(&contents);
    disk.watching = watching;
    return same;
}

// The process could be killed before any step, so the file must be whole at each.
static bool fails(const char *step) {
    if (!disk.watching)
        return false;
    assert_true(holds(OLD) || holds(NEW));
    text_format(&disk.steps, "%s;", step);
    errno = EIO;
    return disk.steps_left-- == 0;
}

#define WRAP(Result, name, parameters)                                                             \
    Result real_##name parameters __asm__("__real_" #name);                                        \
    Result wrapped_##name parameters __asm__("__wrap_" #name);                                     \
    Result wrapped_##name parameters

WRAP(size_t, fwrite, (const void *bytes, size_t size, size_t count, FILE *file)) {
    return real_fwrite(bytes, size, fails("write") ? count / 2 : count, file);
}

WRAP(int, fflush, (FILE * file)) {
    return fails("flush") ? EOF : real_fflush(file);
}

WRAP(int, fsync, (int file)) {
    struct stat about;
    assert_int_equal(fstat(file, &about), 0);
    return fails(S_ISDIR(about.st_mode) ? "sync folder" : "sync") ? -1 : real_fsync(file);
}

WRAP(int, fclose, (FILE * file)) {
    int result = real_fclose(file);
    return fails("close") ? EOF : result;
}

WRAP(int, rename, (const char *from, const char *to)) {
    return fails("rename") ? -1 : real_rename(from, to);
}

// Returns whether the write succeeded, and leaves its steps in `disk.steps`.
static bool replace_old_save(int failing_step) {
    Error error;
    Text folder = {0};
    assert_true(disk_make_temporary_folder(&folder, &error));
    text_format(&disk.path, "%s/slot.save", folder.items);
    assert_true(disk_write(disk.path.items, OLD, strlen(OLD), &error));

    text_clear(&disk.steps);
    disk.steps_left = failing_step;
    disk.watching = true;
    bool ok = disk_replace(disk.path.items, NEW, strlen(NEW), ATOMIC_DURABLE, &error);
    disk.watching = false;

    assert_true(holds(strstr(disk.steps.items, "sync folder") ? NEW : OLD));
    assert_true(ok || strstr(error.message, strerror(EIO)));
    Strings names = {0};
    disk_list(folder.items, &names);
    assert_int_equal(names.count, 1);
    strings_free(&names);
    disk_remove(folder.items);
    array_free(&folder), array_free(&disk.path);
    return ok;
}

TEST(the_bytes_reach_the_disk_before_their_name_does) {
    assert_true(replace_old_save(-1));
    assert_string_equal(disk.steps.items, "write;flush;sync;close;rename;sync folder;");
}

TEST(whichever_step_fails_one_whole_save_is_left) {
    for (int step = 0; step < 6; step++)
        assert_false(replace_old_save(step));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_reach_the_disk_before_their_name_does),
        cmocka_unit_test(whichever_step_fails_one_whole_save_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
