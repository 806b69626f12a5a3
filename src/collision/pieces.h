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

// Of one polygon: its corners, and the places at which it crosses itself.
enum { MAX_POLYGON_POINTS = 2048 };

// Appends, in the pixels of the tile's picture. A curve has SOLID_MAX_CORNERS sides, and a polygon
// is filled by the even-odd rule. False if it has too many points.
bool pieces_add(ConvexPieces *pieces, const MapObject *shape, bool one_way);
