// Groups sprites into draw calls wherever that cannot change the picture.
#pragma once

#include "render/frame.h"

// Sprites of one kind can share a batch.
static inline uint32_t sprite_kind(const Sprite *sprite) {
    return sprite->texture * 2 + !!(sprite->flags & SPRITE_MULTIPLY);
}

static inline Batch batch_of(const Sprite *like, uint32_t first, uint32_t count) {
    return (Batch){first, count, like->texture, like->flags & SPRITE_MULTIPLY};
}

typedef struct Batcher Batcher;

Batcher *batcher_create(void);
void batcher_destroy(Batcher *batcher);

// Fills in the batches of `frame`. Sprites that do not overlap may change places, and then
// `frame->sprites` becomes a copy. Both are the batcher's, and last until the next call.
void batcher_group(Batcher *batcher, Frame *frame);
