// Reads a map in any format.
#pragma once

#include "asset/map/map_source.h"
#include "asset/map/tilemap.h"

// Tiled's XML or JSON, a Tiled world, or an LDtk project. After a failure there is nothing to free.
bool map_file_read(TileMap *map, const MapSource *source, Error *error);
