// The files that `--stats` and `--screenshot` ask for.
#pragma once

#include "app/game.h"

bool outputs_write_stats(const Game *game, const char *path, Error *error);
bool outputs_write_screenshot(Game *game, const char *path, Error *error);
