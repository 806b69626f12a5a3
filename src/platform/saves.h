// Where a game's saves are kept: named strings of bytes, in a folder or only in memory.
#pragma once

#include "base/text.h"

enum { SAVE_NAME_MAX_BYTES = 100, SAVES_QUOTA_MIB = 1024 };

typedef struct Saves Saves;

// In the user's data folder, which is made at the first write. Without an `id` every read and
// write fails, and says what to add.
Saves *saves_open(const char *id);
// For tests and replays, which must never touch the player's saves.
Saves *saves_create_in_memory(const char *id);
void saves_destroy(Saves *saves);
// Only those in memory.
void saves_forget_all(Saves *saves);

// Letters, digits, '_', '-', '.' and spaces, so that it names the same file on every system.
bool saves_check_name(const Saves *saves, const char *name, Error *error);

typedef enum SaveResult { SAVE_FOUND, SAVE_ABSENT, SAVE_UNREADABLE } SaveResult;
// Writes the reason unless the save is found.
SaveResult saves_read(Saves *saves, const char *name, Text *contents, Error *error);
// Whatever fails, and when the power does, the old save or the new one is there whole.
// Fails if it would take the game's saves past their quota.
bool saves_write(Saves *saves, const char *name, const Text *contents, Error *error);
// Copies a damaged save to a name that is not taken and that no game reads, and says so on stderr.
bool saves_keep_damaged(Saves *saves, const char *name, const Text *contents, Error *error);
bool saves_remove(Saves *saves, const char *name, Error *error);
// Adds the names, sorted.
void saves_list(Saves *saves, Strings *names);
