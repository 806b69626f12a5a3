// Where the cells of a tile map lie, in the map's pixels.
#pragma once

#include "base/geometry.h"

typedef enum Orientation { ORTHOGONAL, ISOMETRIC, STAGGERED, HEXAGONAL } Orientation;
// Ends with NULL.
extern const char *const ORIENTATION_NAMES[];

typedef struct TileGrid {
    Orientation orientation;
    Size cell;    // of the box around a cell
    Size trimmed; // a pixel that the file's tile size has more, where the cell would be lopsided
    int top_x;    // isometric: the x of the top corner of cell 0, 0
    int side;     // hexagonal: the length of the two edges that run along the staggered axis
    bool shifts_columns; // every other column is shifted down, not every other row to the right
    bool shifts_even;
} TileGrid;

static inline bool tile_grid_staggers(const TileGrid *grid) {
    return grid->orientation >= STAGGERED;
}

static inline Point tile_grid_tile_size(const TileGrid *grid) {
    return (Point){grid->cell.width + grid->trimmed.width,
                   grid->cell.height + grid->trimmed.height};
}

// Whether the staggered row or column of this number is a shifted one.
static inline bool tile_grid_shifts(const TileGrid *grid, int line) {
    return (line & 1) != grid->shifts_even;
}

// From one row or column to the next. In an isometric map, from one diagonal to the next.
Point tile_grid_pitch(const TileGrid *grid);
// The top-left corner of the box around a cell.
Point tile_grid_corner(const TileGrid *grid, int column, int row);
// The column and row of the cell that holds a point, as whole numbers that may be huge.
Point tile_grid_cell_at(const TileGrid *grid, Point point);
// The rectangle that Tiled gives a block of cells.
Bounds tile_grid_bounds(const TileGrid *grid, Rect cells);
