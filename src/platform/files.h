// The files of the one game that is open: a folder or a zip archive, read through PhysicsFS.
// Nothing outside it can be reached, and symbolic links are not followed.
#pragma once

#include "base/text.h"

enum { FILE_MAX_BYTES = 1 << 30 };

// `game` is a folder, its main.lua, or an archive.
bool files_open(const char *game, Error *error);
void files_close(void);
// The folder or archive, as the user wrote it.
const char *files_root(void);

// Replaces `contents`. The message starts with the path.
bool files_read(const char *path, Text *contents, Error *error);
// Also true for a symbolic link and where only the case differs, so that reading it says why not.
bool files_exists(const char *path);
// Adds the names in a folder, sorted.
void files_list(const char *folder, Strings *names);

// Where on the disk Moth may write a file of the game, such as a golden. Replaces `place`.
bool files_place(const char *path, Text *place, Error *error);

// A file that is read a piece at a time, and so may have any size. Any one thread may use it.
typedef struct GameFile GameFile;

// The message starts with the path.
GameFile *game_file_open(const char *path, Error *error);
void game_file_close(GameFile *file);
int64_t game_file_size(GameFile *file);
// Returns how many bytes it read. Going back is slow in a compressed archive.
size_t game_file_read(GameFile *file, int64_t offset, void *bytes, size_t size);
