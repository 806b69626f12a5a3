// The tags and slices of a sheet that Aseprite exported count the frames of their own sprite, and
// not those of the sheet. These differ when a sheet has several sprites, is split by layers or
// tags, or leaves out empty frames. Only the frames' names tell: "title (layer) #tag 3.aseprite".
#pragma once

#include "asset/image/sheet.h"

// Where one JSON file's share of a sheet starts.
typedef struct SheetStart {
    size_t frame, tag, key;
} SheetStart;

// Whether the frames' names say which frames of a sprite they are.
bool aseprite_export_is_numbered(const Sheet *sheet, SheetStart start);

// Makes tags and keys that are as written count in `sheet->frames`. A tag that has no frames left
// is dropped. Unless the frames are numbered, the tags must lie within them.
bool aseprite_export_resolve(Sheet *sheet, SheetStart start, Error *error);
