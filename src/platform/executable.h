// This program's own file, which may have a game joined to its end.
#pragma once

#include "base/text.h"

// Always the same pointer.
const char *executable_path(void);
// Also true where the game has since been cut off.
bool executable_has_game(void);
// Replaces `runtime` with this program without any game, marked as one that a game follows.
bool executable_read_runtime(Text *runtime, Error *error);
