// What the runner does about a test's snapshots once the test has ended.
#pragma once

#include "tools/test/case.h"

// With `update`, writes the goldens that differ, if the test passed otherwise and ran on the
// software backend. Any other mismatch fails the test, and leaves its pictures in tests/failures.
void snapshots_settle(TestCase *test, const TestCases *all, bool update);

// Adds those of the files that are goldens, and that none of the tests compared with.
void snapshots_find_unused(const TestCases *all, const Strings *files, Strings *unused);
