// What F3 shows over a game in a window: its keys, and the pause that they control.
#pragma once

#include "app/overlay.h"

// `game` outlives it. NULL for a packed game, whose players are not offered it.
Overlay *overlay_create(Game *game);
