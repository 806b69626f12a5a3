// Draws frames through a Vulkan that may fail. The atlas holds every texel and a Frame is plain
// data, so another backend can take over in the middle of a frame.
#pragma once

#include "app/game.h"

// As game_render, and then copies an off-screen frame into `picture` unless that is NULL. A failure
// interrupts the game, and may leave it without a backend.
bool recovery_render(Game *game, const Frame *frame, const Rect *viewport, const Pixels *picture,
                     Error *error);
