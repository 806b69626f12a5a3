// Each sprite joins the earliest batch of its kind that is not drawn before anything that the
// sprite overlaps. A grid remembers the last few boxes in each cell; those that it forgets count
// as filling the cell, which can cost a draw call but never a wrong picture.
#include "draw/batch.h"

#include <string.h>

#include "base/memory.h"

enum { CELL_SHIFT = 5, CELL_BOXES = 16 };

typedef struct Box {
    uint16_t left, top, right, bottom;
    uint32_t batch;
} Box;

typedef struct Cell {
    uint32_t lowest;  // every later sprite here is in this batch or after it
    uint32_t highest; // of all the boxes
    uint32_t added;
    Box boxes[CELL_BOXES]; // a ring
} Cell;

typedef ARRAY(uint32_t) Indices;

struct Batcher {
    ARRAY(Batch) batches;
    ARRAY(Indices) batches_of_kind; // ascending
    Indices batch_of_sprite;
    ARRAY(Cell) cells;
    int columns;
    ARRAY(Sprite) grouped;
};

Batcher *batcher_create(void) {
    return memory_zeroed(1, sizeof(Batcher));
}

void batcher_destroy(Batcher *batcher) {
    for (size_t i = 0; i < batcher->batches_of_kind.count; i++)
        array_free(&batcher->batches_of_kind.items[i]);
    array_free(&batcher->batches_of_kind);
    array_free(&batcher->batches);
    array_free(&batcher->batch_of_sprite);
    array_free(&batcher->cells);
    array_free(&batcher->grouped);
    free(batcher);
}

static void open_batch(Batcher *batcher, const Sprite *sprite, uint32_t first) {
    *array_push(&batcher->batches) = batch_of(sprite, first, 0);
}

static uint32_t batch_from(Batcher *batcher, const Sprite *sprite, uint32_t lowest) {
    while (batcher->batches_of_kind.count <= sprite_kind(sprite))
        *array_push(&batcher->batches_of_kind) = (Indices){0};
    Indices *batches = &batcher->batches_of_kind.items[sprite_kind(sprite)];
    if (batches->count == 0 || *array_last(batches) < lowest) {
        *array_push(batches) = (uint32_t)batcher->batches.count;
        open_batch(batcher, sprite, 0);
    }
    size_t low = 0, high = batches->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (batches->items[middle] < lowest)
            low = middle + 1;
        else
            high = middle;
    }
    return batches->items[low];
}

static uint32_t raise_above_overlaps(const Cell *cell, const Sprite *sprite, uint32_t lowest) {
    lowest = MAX(lowest, cell->lowest);
    for (uint32_t i = 0; i < MIN(cell->added, CELL_BOXES) && lowest < cell->highest; i++) {
        const Box *box = &cell->boxes[i];
        bool overlaps = (box->left < sprite->right) & (sprite->left < box->right) &
                        (box->top < sprite->bottom) & (sprite->top < box->bottom);
        lowest = MAX(lowest, overlaps * box->batch);
    }
    return lowest;
}

static void remember(Cell *cell, const Sprite *sprite, uint32_t batch) {
    if (batch <= cell->lowest)
        return;
    Box *box = &cell->boxes[cell->added % CELL_BOXES];
    if (cell->added++ >= CELL_BOXES)
        cell->lowest = MAX(cell->lowest, box->batch);
    *box = (Box){sprite->left, sprite->top, sprite->right, sprite->bottom, batch};
    cell->highest = MAX(cell->highest, batch);
}

static uint32_t assign(Batcher *batcher, const Sprite *sprite) {
    int left = sprite->left >> CELL_SHIFT, right = (sprite->right - 1) >> CELL_SHIFT;
    int top = sprite->top >> CELL_SHIFT, bottom = (sprite->bottom - 1) >> CELL_SHIFT;
    Cell *cells = batcher->cells.items;
    uint32_t lowest = 0;
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            lowest = raise_above_overlaps(&cells[y * batcher->columns + x], sprite, lowest);
    uint32_t batch = batch_from(batcher, sprite, lowest);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            remember(&cells[y * batcher->columns + x], sprite, batch);
    return batch;
}

static void clear_grid(Batcher *batcher, Size size) {
    batcher->columns = (size.width >> CELL_SHIFT) + 1;
    array_resize(&batcher->cells, (size_t)batcher->columns * ((size.height >> CELL_SHIFT) + 1));
    for (size_t i = 0; i < batcher->cells.count; i++)
        memset(&batcher->cells.items[i], 0, offsetof(Cell, boxes));
    for (size_t i = 0; i < batcher->batches_of_kind.count; i++)
        batcher->batches_of_kind.items[i].count = 0;
}

static void regroup(Batcher *batcher, Frame *frame) {
    clear_grid(batcher, frame->size);
    batcher->batches.count = 0;
    array_resize(&batcher->batch_of_sprite, frame->sprite_count);
    for (size_t i = 0; i < frame->sprite_count; i++) {
        uint32_t batch = assign(batcher, &frame->sprites[i]);
        batcher->batch_of_sprite.items[i] = batch;
        batcher->batches.items[batch].count++;
    }

    uint32_t first = 0;
    for (size_t i = 0; i < batcher->batches.count; i++) {
        Batch *batch = &batcher->batches.items[i];
        batch->first = first;
        first += batch->count;
        batch->count = 0;
    }
    array_resize(&batcher->grouped, frame->sprite_count);
    for (size_t i = 0; i < frame->sprite_count; i++) {
        Batch *batch = &batcher->batches.items[batcher->batch_of_sprite.items[i]];
        batcher->grouped.items[batch->first + batch->count++] = frame->sprites[i];
    }
    frame->sprites = batcher->grouped.items;
}

// Starts a batch wherever the kind changes. False once a kind comes back, since only then can
// moving sprites save a call.
static bool split_in_place(Batcher *batcher, const Frame *frame) {
    batcher->batches.count = 0;
    for (size_t i = 0; i < frame->sprite_count;) {
        const Sprite *first = &frame->sprites[i];
        for (size_t j = 0; j < batcher->batches.count; j++)
            if (sprite_kind(&frame->sprites[batcher->batches.items[j].first]) == sprite_kind(first))
                return false;
        open_batch(batcher, first, (uint32_t)i);
        while (i < frame->sprite_count && sprite_kind(&frame->sprites[i]) == sprite_kind(first))
            i++;
        array_last(&batcher->batches)->count = (uint32_t)i - array_last(&batcher->batches)->first;
    }
    return true;
}

void batcher_group(Batcher *batcher, Frame *frame) {
    if (!split_in_place(batcher, frame))
        regroup(batcher, frame);
    frame->batches = batcher->batches.items;
    frame->batch_count = batcher->batches.count;
}
