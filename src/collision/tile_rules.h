// What each tile of a map is to collision: by the game's rules, or else by how the file marks it.
#pragma once

#include "collision/pieces.h"

typedef struct TileCollider {
    bool is_solid, one_way;
    bool uses_shapes;   // the tile's own, if it has any, and not the heights
    double left, right; // how much of the cell is filled at each side, from the bottom
} TileCollider;

typedef struct TileRule {
    const char *name; // a class, a property that is true, or "*"; NULL to go by `number`
    uint32_t number;  // a tile's id, or an IntGrid value
    TileCollider collider;
} TileRule;

typedef struct TileRules {
    const TileRule *items; // NULL to go by the file. Numbers come first, in rising order.
    size_t count;
} TileRules;

// `number` is 0 for a tile that neither a number nor "*" may choose.
TileCollider tile_collider(const Tile *tile, uint32_t number, TileRules rules);
// Whether a class or a property says so.
bool shape_is_one_way(const MapObject *shape);
