// A tile map as a terrain. Its cells are read as they are needed, so a change shows at once.
#pragma once

#include "collision/collision.h"
#include "collision/tile_rules.h"

typedef struct TileSetup {
    const TileMap *map; // outlives every use of the terrain but its destruction
    int layer;          // a layer or group, or -1 for all
    bool skips_parallax;
    TileRules rules; // needed only during the call
} TileSetup;

Terrain *tiles_create(const TileSetup *setup);
// `to_world` takes the map's pixels.
void tiles_place(Terrain *terrain, Affine to_world);
// Whether no tile that the map has would be solid.
bool tiles_are_hollow(const Terrain *terrain);
