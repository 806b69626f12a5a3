// Finds, among many things that stay put, those near a rectangle. Adding and removing take
// constant time. A thing is filed under its top-left corner, in cells at least as large as itself.
#pragma once

#include "base/geometry.h"
#include "base/map.h"
#include "base/memory.h"

typedef ARRAY(uint32_t) Ids;

typedef struct GridCell {
    uint64_t key;
    Ids ids;
} GridCell;

// Starts as all zeros.
typedef struct Grid {
    ARRAY(GridCell) cells; // none is empty
    Map cell_of_key;       // index + 1
    uint32_t used_levels;  // a bit for each size of cell
} Grid;

// Where a thing is filed.
typedef struct __attribute__((packed, aligned(4))) GridPlace {
    uint64_t key;
    uint32_t index;
} GridPlace;

void grid_free(Grid *grid);
GridPlace grid_add(Grid *grid, uint32_t id, Bounds bounds);
// Returns the id that now has `place`, or the removed one if none does.
uint32_t grid_remove(Grid *grid, GridPlace place);
// Appends every thing that touches `bounds`, and some that are only near it, in no order.
void grid_find(const Grid *grid, Bounds bounds, Ids *found);
