// One scene test on one backend, and how the process that runs it reports back.
#pragma once

#include "base/text.h"

// The runner starts `moth WORKER_COMMAND` with these words. The last two may be empty.
#define WORKER_COMMAND "--test-worker"
enum {
    WORD_GAME = 2,
    WORD_FILE,
    WORD_NUMBER,
    WORD_BACKEND,
    WORD_PREFIX,
    WORD_UPDATE,
    WORD_TRUST,
    WORKER_WORDS
};

int test_worker(char **words);

// The worker appends records to PREFIX.log as it goes, so that a crash keeps those before it. A
// record is RECORD_FIELDS strings, each ended by a NUL; the first is one of these.
#define RECORD_TEST "test"         // name, place
#define RECORD_SNAPSHOT "snapshot" // golden, place, hash, what is wrong or ""
#define RECORD_REPLAYED "replayed" // path, hash of the file; only while updating
#define RECORD_RECORDED "recorded" // path
#define RECORD_PASSED "passed"
#define RECORD_FAILED "failed" // the error
enum { RECORD_FIELDS = 5 };

typedef struct HashText {
    char digits[17];
} HashText;

HashText hash_text(const void *bytes, size_t size);

// For the Nth snapshot, counting from 0, when it does not match: PREFIX.N.actual.png, and
// PREFIX.N.difference.png when there is a golden of the same size.
#define PICTURE_PATH "%s.%zu.%s.png"

typedef enum PictureKind { EXPECTED, ACTUAL, DIFFERENCE, PICTURE_KINDS } PictureKind;
extern const char *const PICTURE_NAMES[PICTURE_KINDS];

typedef struct Snapshot {
    char *golden; // its path within the game
    char *place, *hash;
    char *problem;                // empty when it matches
    Text pictures[PICTURE_KINDS]; // PNG files, for one that does not
    bool updated;
} Snapshot;

typedef struct TestCase {
    char *file, *name, *place;
    int number; // in its file, from 1; 0 only lists the file's tests
    const char *backend;

    bool ended;
    double seconds;
    Text failure; // empty when it passed
    Text output;
    ARRAY(Snapshot) snapshots;
    Strings declared; // a name and a place for each test of the file
    Strings replayed; // a path and a hash for each recording that it read while updating
    Strings recorded; // paths
    bool reported;
} TestCase;

typedef ARRAY(TestCase) TestCases;

TestCase test_case_create(const char *file, const char *name, const char *place, int number,
                          const char *backend);
void test_cases_free(TestCases *cases);
// Forgets its result, so that it runs again.
void test_case_reset(TestCase *test);
// Adds a paragraph to the failure.
void test_case_fail(TestCase *test, const char *format, ...) PRINTF_LIKE(2);
// Takes in what the worker left at `prefix`, and removes it. Says whether the worker got to its
// end.
bool test_case_collect(TestCase *test, const char *prefix);
