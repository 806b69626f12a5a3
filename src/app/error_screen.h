// An error in the game's window: the message, the source around its line, and the traceback. It
// uses none of the game's Lua.
#pragma once

#include "app/game.h"

typedef struct ErrorScreen ErrorScreen;

// Reads the source from the open game. A small window grows until the screen is destroyed.
ErrorScreen *error_screen_create(Game *game, const char *message);
void error_screen_destroy(ErrorScreen *screen);

// False for the key that quits.
bool error_screen_take_event(ErrorScreen *screen, const Event *event);
// Does nothing while the window's picture still stands.
bool error_screen_draw(ErrorScreen *screen, Error *error);
