#include "asset/map/cells.h"

uint32_t *cells_make(Cells *cells, int column, int row) {
    uint32_t *cell = cells_find(cells, column, row);
    if (cell)
        return cell;
    *array_push(&cells->blocks) = memory_zeroed((size_t)BLOCK_SIDE * BLOCK_SIDE, sizeof *cell);
    map_set(&cells->block_of_key, cells_key(column, row), (uint32_t)cells->blocks.count);
    Rect block = {column - cells_phase(column), row - cells_phase(row), BLOCK_SIDE, BLOCK_SIDE};
    cells->used = rect_union(cells->used, block);
    return cells_find(cells, column, row);
}

void cells_free(Cells *cells) {
    for (size_t i = 0; i < cells->blocks.count; i++)
        free(cells->blocks.items[i]);
    array_free(&cells->blocks);
    map_free(&cells->block_of_key);
}
