#include "render/software/bins.h"

#include <assert.h>
#include <string.h>

#include "render/software/kernels.h"

enum { SMALL_MAX_TILES = 16 };

static_assert(FRAME_MAX_SIZE / TILE_PX <= 256, "a TileSpan holds bytes");

Size bins_grid(Size pass) {
    return (Size){(pass.width + TILE_PX - 1) / TILE_PX, (pass.height + TILE_PX - 1) / TILE_PX};
}

static TileSpan span_of(const Sprite *sprite) {
    return (TileSpan){sprite->left / TILE_PX, sprite->top / TILE_PX, (sprite->right - 1u) / TILE_PX,
                      (sprite->bottom - 1u) / TILE_PX};
}

static bool is_large(TileSpan span) {
    return (span.right - span.left + 1) * (span.bottom - span.top + 1) > SMALL_MAX_TILES;
}

// Advances a tile's cursor by `step`, which is 0 or 1. Given `entries`, a step also stores `index`
// at the cursor; without a step it goes to `spare`.
static inline void visit(uint32_t *cursor, uint32_t step, uint32_t *entries, uint32_t spare,
                         uint32_t index) {
    if (entries)
        entries[(*cursor & -step) | (spare & (step - 1))] = index;
    *cursor += step;
}

// Most sprites touch one, two or four tiles, in no pattern that a branch could follow. So all four
// are visited, and those that are not touched take no step.
static inline void visit_span(uint32_t *cursors, int columns, TileSpan span, uint32_t *entries,
                              uint32_t spare, uint32_t index) {
    uint32_t *corner = cursors + span.top * columns + span.left;
    uint32_t across = span.right - span.left, down = span.bottom - span.top;
    if ((across | down) <= 1) {
        visit(corner, 1, entries, spare, index);
        visit(corner + 1, across, entries, spare, index);
        visit(corner + columns, down, entries, spare, index);
        visit(corner + columns + 1, across & down, entries, spare, index);
    } else if (!is_large(span)) {
        for (uint32_t y = 0; y <= down; y++)
            for (uint32_t x = 0; x <= across; x++)
                visit(corner + y * columns + x, 1, entries, spare, index);
    }
}

// A counting sort. A tile is counted two places after its own in `starts`, so that after the sum
// the place before that is its cursor, which ends as the start of the next tile.
void bins_fill(Bins *bins, const Pass *pass, uint32_t first, uint32_t end) {
    Size grid = bins_grid(pass->size);
    size_t count = end - first, tiles = (size_t)grid.width * grid.height;
    bins->columns = grid.width;
    bins->first = first;
    // Room for the worst case costs nothing until it is used, and then moving never allocates.
    array_resize(&bins->spans, count);
    array_reserve(&bins->entries, count * SMALL_MAX_TILES + 1);
    array_reserve(&bins->large, count);
    array_resize(&bins->starts, 2 + tiles + grid.width + 1); // visits go past the last row
    uint32_t *starts = memset(bins->starts.items, 0, bins->starts.count * sizeof *starts);
    TileSpan *spans = bins->spans.items;

    bins->large.count = 0;
    for (uint32_t i = first; i < end; i++) {
        TileSpan span = spans[i - first] = span_of(&pass->sprites[i]);
        visit_span(starts + 2, grid.width, span, NULL, 0, i);
        if (is_large(span))
            bins->large.items[bins->large.count++] = i;
    }
    for (size_t i = 0; i < tiles; i++)
        starts[i + 2] += starts[i + 1];
    uint32_t *entries = bins->entries.items, total = starts[tiles + 1];
    for (uint32_t i = first; i < end; i++)
        visit_span(starts + 1, grid.width, spans[i - first], entries, total, i);
}

void bins_destroy(Bins *bins) {
    array_free(&bins->spans);
    array_free(&bins->entries);
    array_free(&bins->starts);
    array_free(&bins->large);
}

size_t bins_list(const Bins *bins, int column, int row, uint32_t *order) {
    const uint32_t *start = &bins->starts.items[row * bins->columns + column];
    const uint32_t *small = bins->entries.items + start[0], *end = bins->entries.items + start[1];
    size_t count = 0;
    for (size_t i = 0; i < bins->large.count; i++) {
        uint32_t large = bins->large.items[i];
        TileSpan span = bins->spans.items[large - bins->first];
        if (column < span.left || column > span.right || row < span.top || row > span.bottom)
            continue;
        while (small < end && *small < large)
            order[count++] = *small++;
        order[count++] = large;
    }
    memcpy(order + count, small, (end - small) * sizeof *order);
    return count + (end - small);
}
