// Draws frames through a Vulkan that may fail. The atlas holds every texel and a Frame is plain
// data, so another backend can take over in the middle of a frame.
#pragma once

#include "app/game.h"

// Renders into `picture`, or if that is NULL to the game's window where it has one. A failure
// interrupts the game, and may leave it without a backend.
bool recovery_render(Game *game, const Pass *pass, const Pixels *picture, Error *error);
