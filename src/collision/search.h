// Finds the solids in an area or along a path.
#pragma once

#include "collision/body.h"

typedef struct Search {
    const Collision *collision;
    LayerMask mask;
    BodyId except;
    bool skips_sensors;
    SolidVisitor *visit; // ending the search within a terrain ends it only for that one
    void *context;
} Search;

void search_area(const Search *search, Bounds area);
// Visits, perhaps more than once, all that `start` touches on its way up to the fraction `*until`
// of the motion, which the visitor may lower.
void search_path(const Search *search, Bounds start, Point motion, const double *until);
// Fills `found` with the bodies that overlap, by serial.
void search_overlaps(Collision *collision, const ColliderShape *shape, LayerMask mask,
                     BodyId except);
