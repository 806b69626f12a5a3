// The sprite queue: takes quads in any order, drops those out of view, and gives a sorted Frame.
#pragma once

#include "draw/quad.h"

typedef struct Queue Queue;

enum { QUEUE_MAX_SPRITES = 1 << 23 }; // past it the process halts

// Where a quad stands in the order, most significant word first. Quads with equal keys keep the
// order in which they were pushed.
enum { KEY_LAYER, KEY_GROUP, KEY_ORDER, KEY_WORDS };
typedef struct SortKey {
    uint64_t words[KEY_WORDS]; // KEY_GROUP is what the layer sorts by: y, the image, or nothing
} SortKey;

Queue *queue_create(void);
void queue_destroy(Queue *queue);

// `background` is 0xRRGGBB. With `snap`, upright quads land on whole pixels.
void queue_begin(Queue *queue, Size size, uint32_t background, bool snap);
// `clip` lies within the frame, and bounds what is pushed from here on.
void queue_set_clip(Queue *queue, Rect clip);
void queue_cast(Queue *queue, const SortKey *key, const Mould *mould, double x, double y,
                const Rect *clip);
void queue_push(Queue *queue, const SortKey *key, const Quad *quad);
void queue_push_blits(Queue *queue, const SortKey *key, const Blit *blits, size_t count,
                      const Paint *paint);
// A sprite that is written into the room is pushed by taking it, before anything else is pushed.
Sprite *queue_room(Queue *queue);
void queue_take(Queue *queue, const SortKey *key);
// The frame is the queue's, and lasts until the next queue_begin.
const Frame *queue_end(Queue *queue);
