// A sparse plane of 32-bit numbers, kept in square blocks. Starts as all zeros.
#pragma once

#include "base/geometry.h"
#include "base/map.h"
#include "base/memory.h"

enum {
    CELLS_REACH = 1 << 16, // columns and rows run from -CELLS_REACH to CELLS_REACH - 1
    BLOCK_SIDE = 32,
};

typedef struct Cells {
    ARRAY(uint32_t *) blocks;
    Map block_of_key; // index + 1
    Rect used;        // holds all the blocks
} Cells;

static inline uint64_t cells_key(int column, int row) {
    return (uint64_t)((uint32_t)row / BLOCK_SIDE) << 32 | (uint32_t)column / BLOCK_SIDE;
}

// Where a column or row lies within its block.
static inline int cells_phase(int line) {
    return (int)((uint32_t)line % BLOCK_SIDE);
}

// The rest of the block follows row by row. NULL where the whole block is 0. Takes any cell.
static inline uint32_t *cells_find(const Cells *cells, int column, int row) {
    uint32_t block = map_get(&cells->block_of_key, cells_key(column, row));
    if (!block)
        return NULL;
    return cells->blocks.items[block - 1] + cells_phase(row) * BLOCK_SIDE + cells_phase(column);
}

static inline uint32_t cells_get(const Cells *cells, int column, int row) {
    const uint32_t *cell = cells_find(cells, column, row);
    return cell ? *cell : 0;
}
