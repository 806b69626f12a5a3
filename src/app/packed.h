// What the commands need to know of packed games on the disk.
#pragma once

#include "base/error.h"

// Whether `moth pack` wrote it.
bool packed_exists(const char *path);
// Opens a game's files, and refuses a pack that is damaged or too new. The files of other zip
// archives are checked as they are read. Messages call the game in this executable `program`.
bool packed_open_game(const char *game, const char *program, Error *error);
