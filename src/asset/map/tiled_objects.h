// Tiled's objects, their templates, and the collision shapes of tiles.
#pragma once

#include "asset/map/map_reader.h"

// Faults unless the root of a file is a "map", "tileset" or "template", as wanted.
void tiled_expect(Element root, const char *type);
const char *tiled_class(MapReader *reader, Element element, const char *otherwise);

// With what it takes from its template, but not from its tile or class. If the tile is the
// template's, its id counts from 1 in the file at `*tileset_path`, which is otherwise NULL.
MapObject tiled_read_object(MapReader *reader, Element element, const char **tileset_path);
void tiled_read_shapes(MapReader *reader, Element group, Tile *tile);
