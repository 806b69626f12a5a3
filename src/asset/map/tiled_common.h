// What Tiled's maps, tilesets and templates have in common.
#pragma once

#include "asset/map/map_reader.h"

// Faults unless the root of a file is a "map", "tileset" or "template", as wanted.
void tiled_expect(Element root, const char *type);
const char *tiled_class(MapReader *reader, Element element, const char *otherwise);
MapPicture tiled_read_image(MapReader *reader, Element owner, bool repeats);
