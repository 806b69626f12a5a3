// Tiled's tilesets, inside a map or in files of their own.
#pragma once

#include "asset/map/map_reader.h"

// Of a tileset, a tile or an image layer.
MapPicture tiled_read_image(MapReader *reader, Element owner, bool repeats);
void tiled_read_tileset(MapReader *reader, Element reference, uint32_t first_id);
// The first id of the tileset file at a clean path, which joins the map if need be.
uint32_t tiled_find_tileset(MapReader *reader, Element from, const char *path);
