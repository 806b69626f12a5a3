// What the runner does about tests that write recordings, and others that play them.
#pragma once

#include "tools/test/case.h"

// Fails the test if another that has been reported records to the same file.
void recordings_check_names(TestCase *test, const TestCases *all);

// After a round of tests, resets those that played a recording which has been rewritten since, and
// says whether there were any. Once more rounds have run than any chain of recordings needs, it
// fails them instead.
bool recordings_reset_outdated(TestCases *all, size_t rounds);
