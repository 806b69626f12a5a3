// Golden pictures: where they are, and whether a picture matches one.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

#define TEST_FOLDER "tests"
#define GOLDEN_FOLDER TEST_FOLDER "/golden"
#define FAILURE_FOLDER TEST_FOLDER "/failures"

// How far a channel of a Vulkan picture may be from the golden. Both backends pick the same pixels
// and texels, and only the rounding of each blend is the GPU's own. The bound is on every pixel,
// not on an average, so a sprite that has moved is caught in a frame of any size.
enum { VULKAN_TOLERANCE = 3 };

// Appends the path, within the game, for a snapshot of tests/NAME.lua.
void golden_path(Text *path, const char *test_file, const char *name);

// Otherwise says why not, and where it can, creates `difference`, which the caller destroys.
bool golden_matches(const char *path, const Pixels *actual, int tolerance, Pixels *difference,
                    Error *problem);
