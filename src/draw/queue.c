#include "draw/queue.h"

#include "base/halt.h"
#include "base/sort.h"
#include "draw/batch.h"

// Sprites pushed one after another with the same key. Runs are what is sorted, so a scene with
// few keys costs almost nothing to put in order.
typedef struct Run {
    SortKey key;
    uint32_t first; // it ends where the next run starts
} Run;

struct Queue {
    Target target;
    Frame frame;
    ARRAY(Sprite) pushed, sorted;
    ARRAY(Run) runs;
    uint64_t varying[KEY_WORDS]; // non-zero for the words in which some runs differ
    SortItems order, scratch;
    Batcher *batcher;
    bool mixed;  // the sprites need more than one batch
    Batch whole; // the one, when they do not
};

Queue *queue_create(void) {
    Queue *queue = memory_zeroed(1, sizeof *queue);
    queue->batcher = batcher_create();
    return queue;
}

void queue_destroy(Queue *queue) {
    batcher_destroy(queue->batcher);
    array_free(&queue->pushed);
    array_free(&queue->sorted);
    array_free(&queue->runs);
    array_free(&queue->order);
    array_free(&queue->scratch);
    free(queue);
}

void queue_begin(Queue *queue, Size size, uint32_t background, bool snap) {
    queue->target = (Target){{0, 0, size.width, size.height}, snap};
    queue->frame = (Frame){.size = size, .background = 0xff000000 | background};
    queue->pushed.count = queue->runs.count = 0;
    queue->mixed = false;
    memset(queue->varying, 0, sizeof queue->varying);
}

void queue_set_clip(Queue *queue, Rect clip) {
    queue->target.clip = clip;
}

static inline bool continues_run(Queue *queue, const SortKey *key) {
    if (queue->runs.count == 0)
        return false;
    uint64_t any = 0;
    for (int word = 0; word < KEY_WORDS; word++) {
        uint64_t difference = array_last(&queue->runs)->key.words[word] ^ key->words[word];
        queue->varying[word] |= difference;
        any |= difference;
    }
    return !any;
}

// Takes in the sprites that were written after the last one.
static inline void take(Queue *queue, const SortKey *key, size_t count) {
    size_t index = queue->pushed.count;
    if (count == 0)
        return;
    queue->pushed.count += count;
    queue->mixed |=
        sprite_kind(&queue->pushed.items[index]) != sprite_kind(&queue->pushed.items[0]);
    if (!continues_run(queue, key))
        *array_push(&queue->runs) = (Run){*key, (uint32_t)index};
}

static void grow(Queue *queue, size_t wanted) {
    if (wanted > QUEUE_MAX_SPRITES)
        halt("more than the limit of %d sprites are drawn at once", QUEUE_MAX_SPRITES);
    queue->pushed.capacity = MIN(wanted * 2, QUEUE_MAX_SPRITES);
    queue->pushed.items =
        memory_resize(queue->pushed.items, queue->pushed.capacity, sizeof(Sprite));
}

static inline Sprite *room_for(Queue *queue, size_t count) {
    if (queue->pushed.count + count > queue->pushed.capacity)
        grow(queue, queue->pushed.count + count);
    return &queue->pushed.items[queue->pushed.count];
}

void queue_cast(Queue *queue, const SortKey *key, const Mould *mould, double x, double y,
                const Rect *clip) {
    take(queue, key, mould_cast(mould, (Point){x, y}, *clip, room_for(queue, 1)));
}

void queue_push(Queue *queue, const SortKey *key, const Quad *quad) {
    take(queue, key, quad_to_sprite(quad, &queue->target, room_for(queue, 1)));
}

Sprite *queue_room(Queue *queue) {
    return room_for(queue, 1);
}

void queue_take(Queue *queue, const SortKey *key) {
    take(queue, key, 1);
}

void queue_push_blits(Queue *queue, const SortKey *key, const Blit *blits, size_t count,
                      const Paint *paint) {
    Sprite *sprites = room_for(queue, count);
    count = blits_to_sprites(blits, count, paint, queue->target.clip, sprites);
    for (size_t i = 1; i < count; i++)
        queue->mixed |= sprites[i].texture != sprites[0].texture;
    take(queue, key, count);
}

// One stable sort for each word of the key, the least significant first.
static bool sort_runs(Queue *queue) {
    size_t count = queue->runs.count;
    array_resize(&queue->order, count);
    SortItem *order = queue->order.items;
    for (size_t i = 0; i < count; i++)
        order[i].index = (uint32_t)i;
    bool moved = false;
    for (int word = KEY_WORDS - 1; word >= 0; word--) {
        if (!queue->varying[word])
            continue;
        for (size_t i = 0; i < count; i++)
            order[i].key = queue->runs.items[order[i].index].key.words[word];
        moved |= sort_items(order, count, &queue->scratch);
    }
    return moved;
}

static const Sprite *gather_runs(Queue *queue) {
    *array_push(&queue->runs) = (Run){.first = (uint32_t)queue->pushed.count};
    array_resize(&queue->sorted, queue->pushed.count);
    Sprite *next = queue->sorted.items;
    for (size_t i = 0; i < queue->order.count; i++) {
        const Run *run = &queue->runs.items[queue->order.items[i].index];
        for (uint32_t from = run[0].first; from < run[1].first; from++)
            *next++ = queue->pushed.items[from];
    }
    return queue->sorted.items;
}

const Frame *queue_end(Queue *queue) {
    queue->frame.sprites = sort_runs(queue) ? gather_runs(queue) : queue->pushed.items;
    queue->frame.sprite_count = queue->pushed.count;
    if (queue->mixed || queue->pushed.count == 0) {
        batcher_group(queue->batcher, &queue->frame);
    } else {
        queue->whole = batch_of(queue->frame.sprites, 0, (uint32_t)queue->pushed.count);
        queue->frame.batches = &queue->whole;
        queue->frame.batch_count = 1;
    }
    return &queue->frame;
}
