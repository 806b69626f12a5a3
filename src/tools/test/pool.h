// Runs tests side by side, each in a process of its own and under a time limit.
#pragma once

#include "app/options.h"
#include "tools/test/case.h"

typedef void TestEnded(void *context, TestCase *test);

// Runs those of `cases` that have not ended, and calls `ended`, unless it is NULL, as each does.
// A test that crashes or hangs has only failed; this fails when tests cannot be run at all, or
// when the user interrupts it.
bool test_pool_run(TestCase *cases, size_t count, const Options *options, TestEnded *ended,
                   void *context, Error *error);
