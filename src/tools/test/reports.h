// The results of a test run, for people and for CI servers. Whatever a test's name, message or
// output holds, it stays text in each of them.
#pragma once

#include "tools/test/case.h"

// One line, then what the test printed and why it failed. `label_backend` when several are run.
void report_to_terminal(const TestCase *test, size_t done, size_t count, bool label_backend);
void report_path(const char *label, const char *path);
void report_junit(Text *xml, const TestCases *cases, bool label_backend);
void report_html(Text *html, const TestCases *cases, const char *title);

size_t count_failed(const TestCases *cases);
