#include "tools/test/case.h"

#include <inttypes.h>
#include <string.h>

#include "base/geometry.h"
#include "platform/disk.h"
#include "platform/files.h"

enum { MAX_OUTPUT_BYTES = 1 << 20 };

const char *const PICTURE_NAMES[PICTURE_KINDS] = {"expected", "actual", "difference"};

HashText hash_text(const void *bytes, size_t size) {
    HashText text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64, bytes_hash(bytes, size));
    return text;
}

TestCase test_case_create(const char *file, const char *name, const char *place, int number,
                          const char *backend) {
    return (TestCase){.file = memory_copy_string(file),
                      .name = memory_copy_string(name),
                      .place = memory_copy_string(place),
                      .number = number,
                      .backend = backend};
}

static void snapshot_free(Snapshot *snapshot) {
    free(snapshot->golden);
    free(snapshot->place);
    free(snapshot->hash);
    free(snapshot->problem);
    for (int kind = 0; kind < PICTURE_KINDS; kind++)
        array_free(&snapshot->pictures[kind]);
}

void test_case_reset(TestCase *test) {
    for (size_t i = 0; i < test->snapshots.count; i++)
        snapshot_free(&test->snapshots.items[i]);
    array_free(&test->snapshots);
    array_free(&test->failure);
    array_free(&test->output);
    strings_free(&test->declared);
    strings_free(&test->replayed);
    strings_free(&test->recorded);
    test->ended = false;
}

void test_cases_free(TestCases *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        TestCase *test = &cases->items[i];
        test_case_reset(test);
        free(test->file);
        free(test->name);
        free(test->place);
    }
    array_free(cases);
}

void test_case_fail(TestCase *test, const char *format, ...) {
    char paragraph[2 * sizeof(Error)];
    FORMAT_ARGUMENTS(paragraph, format);
    text_format(&test->failure, "%s%s", test->failure.count ? "\n" : "", paragraph);
}

// A file that the worker never wrote leaves `contents` empty.
static void take_file(Text *path, Text *contents) {
    disk_read(path->items, contents, &(Error){""});
    disk_remove(path->items);
    text_clear(path);
}

static void add_snapshot(TestCase *test, const char *prefix, const char *const *fields) {
    Text path = {0};
    Snapshot snapshot = {.golden = memory_copy_string(fields[1]),
                         .place = memory_copy_string(fields[2]),
                         .hash = memory_copy_string(fields[3]),
                         .problem = memory_copy_string(fields[4])};
    if (*snapshot.problem) {
        files_read(snapshot.golden, &snapshot.pictures[EXPECTED], &(Error){""});
        for (int kind = ACTUAL; kind < PICTURE_KINDS; kind++) {
            text_format(&path, PICTURE_PATH, prefix, test->snapshots.count, PICTURE_NAMES[kind]);
            take_file(&path, &snapshot.pictures[kind]);
        }
    }
    *array_push(&test->snapshots) = snapshot;
    array_free(&path);
}

static bool read_records(TestCase *test, const char *prefix, const Text *log) {
    const char *fields[RECORD_FIELDS];
    int count = 0;
    for (size_t at = 0; at < log->count; at += strlen(log->items + at) + 1) {
        fields[count++] = log->items + at;
        if (count < RECORD_FIELDS)
            continue;
        count = 0;
        if (strcmp(fields[0], RECORD_TEST) == 0) {
            strings_add(&test->declared, fields[1]);
            strings_add(&test->declared, fields[2]);
        } else if (strcmp(fields[0], RECORD_SNAPSHOT) == 0) {
            add_snapshot(test, prefix, fields);
        } else if (strcmp(fields[0], RECORD_REPLAYED) == 0) {
            strings_add(&test->replayed, fields[1]);
            strings_add(&test->replayed, fields[2]);
        } else if (strcmp(fields[0], RECORD_RECORDED) == 0) {
            strings_add(&test->recorded, fields[1]);
        } else {
            if (strcmp(fields[0], RECORD_PASSED) != 0)
                test_case_fail(test, "%s", *fields[1] ? fields[1] : "an error with no message");
            return true;
        }
    }
    return false;
}

bool test_case_collect(TestCase *test, const char *prefix) {
    Text path = {0}, contents = {0};
    text_format(&path, "%s.out", prefix);
    take_file(&path, &contents);
    text_append(&test->output, text_string(&contents), MIN(contents.count, MAX_OUTPUT_BYTES));
    if (contents.count > MAX_OUTPUT_BYTES)
        text_format(&test->output, "\n(and %zu more bytes)", contents.count - MAX_OUTPUT_BYTES);

    text_clear(&contents);
    text_format(&path, "%s.log", prefix);
    take_file(&path, &contents);
    bool whole = read_records(test, prefix, &contents);
    array_free(&path);
    array_free(&contents);
    return whole;
}
