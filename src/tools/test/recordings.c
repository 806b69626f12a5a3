#include "tools/test/recordings.h"

#include <string.h>

#include "platform/files.h"

void recordings_check_names(TestCase *test, const TestCases *all) {
    for (size_t i = 0; i < test->recorded.count; i++)
        for (const TestCase *other = all->items; other < all->items + all->count; other++)
            if (other->reported && other->backend == test->backend &&
                strings_have(&other->recorded, test->recorded.items[i]))
                test_case_fail(test, "%s: %s: the test at %s records to the same file", test->place,
                               test->recorded.items[i], other->place);
}

static const char *find_outdated(const TestCase *test) {
    for (size_t i = 0; !test->reported && i < test->replayed.count; i += 2) {
        Text file = {0};
        files_read(test->replayed.items[i], &file, &(Error){""});
        HashText hash = hash_text(bytes_hash(file.items, file.count));
        array_free(&file);
        if (strcmp(hash.digits, test->replayed.items[i + 1]) != 0)
            return test->replayed.items[i];
    }
    return NULL;
}

bool recordings_reset_outdated(TestCases *all, size_t rounds) {
    size_t players = 0;
    for (size_t i = 0; i < all->count; i++)
        players += all->items[i].replayed.count > 0;
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        TestCase *test = &all->items[i];
        const char *path = find_outdated(test);
        if (path && rounds > players) {
            test_case_fail(test, "%s: %s: it changes each time that it is recorded", test->place,
                           path);
        } else if (path) {
            test_case_reset(test);
            any = true;
        }
    }
    return any;
}
