// Sorts a run of a pass's sprites by the tiles that they touch. Memory grows with the number of
// sprites plus the number of tiles, and never with their product.
#pragma once

#include "base/memory.h"
#include "render/frame.h"

// Tiles, with both ends included.
typedef struct TileSpan {
    uint8_t left, top, right, bottom;
} TileSpan;

// Starts as all zeros.
typedef struct Bins {
    int columns;
    uint32_t first;          // the index of the run's first sprite
    ARRAY(TileSpan) spans;   // of each sprite of the run
    ARRAY(uint32_t) entries; // the small sprites of one tile after another
    ARRAY(uint32_t) starts;  // where each tile's entries begin, and where the last one's end
    ARRAY(uint32_t) large;   // the other sprites, which every tile looks through
} Bins;

// How many tiles lie across and down a pass.
Size bins_grid(Size pass);

// Takes the sprites from `first` up to, but not including, `end`.
void bins_fill(Bins *bins, const Pass *pass, uint32_t first, uint32_t end);
void bins_destroy(Bins *bins);

// Writes the indices of the sprites that touch a tile, in order, and returns how many they are.
size_t bins_list(const Bins *bins, int column, int row, uint32_t *order);
