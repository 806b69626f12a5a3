// A map's facts as Lua tables, in the forms that runtime/api/maps/maps.lua describes.
#pragma once

#include "asset/map/tilemap.h"
#include "script/vm.h"

// With its layers, objects, tilesets and levels.
void push_map_table(lua_State *L, const TileMap *map);
void push_tile_table(lua_State *L, const TileMap *map, const Tile *tile);
