// `--watch`: reloads changed files in a running game, or decides that it must start again.
#pragma once

#include "app/game.h"

typedef struct Watch {
    Strings pending; // changed, and not yet reloaded
    bool restart;    // the game is to be started afresh
} Watch;

// Comes before the game's first file is read.
Watch *watch_create(void);
// Accepts NULL.
void watch_destroy(Watch *watch);

// Follows all of its files, for a process that cannot know which ones the game has read.
void watch_follow_folder(const char *folder);
// Reloads what is pending after an error. What cannot be reloaded stays pending.
bool watch_resume(Game *game, Error *error);
// Reads game.json again, and leaves the game ready for game_start.
bool watch_reset(Game *game, Error *error);

// Both do nothing in a game that is not watched.
bool watch_step(Game *game, Error *error);
// Whether the event is the key that restarts the game, which the game does not see.
bool watch_take_event(Game *game, const Event *event);
