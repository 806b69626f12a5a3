// Cuts the collision shapes of a tile into convex pieces.
#pragma once

#include "asset/map/tilemap.h"
#include "collision/shape.h"

typedef struct Piece {
    bool one_way;
    int corner_count;
    Point corners[SOLID_MAX_CORNERS];
} Piece;

typedef ARRAY(Piece) Pieces;

// Appends, in the pixels of the tile's picture. A curve has SOLID_MAX_CORNERS sides, and a polygon
// that crosses itself or has very many corners is only its outline.
void pieces_add(Pieces *pieces, const MapObject *shape, bool one_way);
