// Sprite sheets as Aseprite and TexturePacker describe them in JSON, and Aseprite's own files. The
// pictures are only named, so whoever loads them checks that the frames lie inside.
#pragma once

#include "asset/image/sheet.h"

typedef struct SheetFiles {
    FileReader *read;
    bool (*exists)(const char *path);
} SheetFiles;

// Reads the file at a clean path, and the packs that it names. Free the sheet after a failure too.
bool sheet_read(Sheet *sheet, const char *path, SheetFiles files, Error *error);
