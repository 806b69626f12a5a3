#include "tools/test/snapshots.h"

#include <string.h>

#include "platform/disk.h"
#include "platform/files.h"
#include "tools/test/golden.h"

// The first snapshot of this golden before `snapshot` or in another test that has ended; with
// `differing`, only one of another picture from the same backend.
static const Snapshot *find_use(const TestCases *all, const char *golden, const TestCase *of,
                                const Snapshot *differing) {
    for (const TestCase *test = all->items; test < all->items + all->count; test++) {
        for (size_t i = 0; i < test->snapshots.count; i++) {
            const Snapshot *other = &test->snapshots.items[i];
            if (other == differing)
                break;
            if (strcmp(other->golden, golden) == 0 &&
                (!differing ||
                 (test->backend == of->backend && strcmp(other->hash, differing->hash) != 0)))
                return other;
        }
    }
    return NULL;
}

static void failure_path(Text *path, const TestCase *test, const Snapshot *snapshot,
                         PictureKind kind) {
    const char *name = snapshot->golden + strlen(GOLDEN_FOLDER);
    text_clear(path);
    text_format(path, FAILURE_FOLDER "%.*s%s.%s.png", (int)(strlen(name) - strlen(".png")), name,
                strcmp(test->backend, "vulkan") == 0 ? ".vulkan" : "", PICTURE_NAMES[kind]);
}

// Those of an earlier run go, so that the folder never shows a failure that has been mended.
static void leave_pictures(TestCase *test, const Snapshot *snapshot, bool failed) {
    Text inside = {0}, path = {0};
    Error error;
    for (int kind = 0; kind < PICTURE_KINDS; kind++) {
        const Text *picture = &snapshot->pictures[kind];
        failure_path(&inside, test, snapshot, kind);
        bool placed = files_place(inside.items, &path, &error);
        if (!failed || picture->count == 0) {
            if (placed)
                disk_remove(path.items);
        } else if (placed && disk_write(path.items, picture->items, picture->count, &error)) {
            test_case_fail(test, "  %-11s%s", PICTURE_NAMES[kind], path.items);
        } else {
            test_case_fail(test, "  %s", error.message);
        }
    }
    array_free(&inside);
    array_free(&path);
}

static bool write_golden(const Snapshot *snapshot, Error *error) {
    Text path = {0};
    const Text *picture = &snapshot->pictures[ACTUAL];
    bool ok = files_place(snapshot->golden, &path, error) &&
              disk_write(path.items, picture->items, picture->count, error);
    array_free(&path);
    return ok;
}

static const char *advice(const Snapshot *snapshot, bool update) {
    if (update)
        return "; goldens are written only by a test that passes on the software backend";
    return files_exists(snapshot->golden) ? "" : "; write it with `moth test --update`";
}

void snapshots_settle(TestCase *test, const TestCases *all, bool update) {
    bool writes = update && test->failure.count == 0 && strcmp(test->backend, "software") == 0;
    for (size_t i = 0; i < test->snapshots.count; i++) {
        Snapshot *snapshot = &test->snapshots.items[i];
        const Snapshot *rival = writes ? find_use(all, snapshot->golden, test, snapshot) : NULL;
        Error error;
        if (rival)
            test_case_fail(test, "%s: %s: the snapshot at %s has the same name and another picture",
                           snapshot->place, snapshot->golden, rival->place);
        else if (*snapshot->problem && writes)
            snapshot->updated = write_golden(snapshot, &error);
        bool failed = *snapshot->problem && !snapshot->updated;
        if (failed && !rival)
            test_case_fail(test, "%s: %s%s", snapshot->place,
                           writes ? error.message : snapshot->problem,
                           writes ? "" : advice(snapshot, update));
        leave_pictures(test, snapshot, failed);
    }
}

void snapshots_find_unused(const TestCases *all, const Strings *files, Strings *unused) {
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        if (strncmp(path, GOLDEN_FOLDER "/", sizeof GOLDEN_FOLDER) == 0 &&
            string_ends_with(path, ".png") && !find_use(all, path, NULL, NULL))
            strings_add(unused, path);
    }
}
