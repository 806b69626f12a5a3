// Cuts the collision shapes of a tile into convex pieces.
#pragma once

#include "asset/map/tilemap.h"
#include "collision/shape.h"

typedef struct ConvexPiece {
    bool one_way;
    int corner_count;
    Point corners[SOLID_MAX_CORNERS];
} ConvexPiece;

typedef ARRAY(ConvexPiece) ConvexPieces;

// Appends, in the pixels of the tile's picture. A curve has SOLID_MAX_CORNERS sides, and a polygon
// that crosses itself or has very many corners is only its outline.
void pieces_add(ConvexPieces *pieces, const MapObject *shape, bool one_way);
