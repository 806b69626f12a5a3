// Remembers in the atlas what small outlines cover, so that one that comes again is a single
// sprite. A mask shows exactly the pixels of its spans, so no picture depends on what is here.
#pragma once

#include "base/map.h"
#include "gfx/image/images.h"
#include "gfx/shape/coverage.h"

enum {
    MASK_MAX_PX = 128, // along either side
    MASK_SHEETS = 8,
    MASK_RECENT_KEYS = 1 << 14,
};

typedef struct Mask {
    const AtlasImage *sheet;
    Rect rect;     // within the sheet
    int left, top; // of its spans
} Mask;

// Starts as all zeros. The sheets last as long as the Images.
typedef struct Masks {
    ARRAY(Mask) list;
    Map mask_of_key; // index + 1
    const AtlasImage *sheets[MASK_SHEETS];
    int sheet;                    // the one being filled
    Rect shelf;                   // what is taken of its newest row of masks
    uint64_t used_in, emptied_in; // frames
    uint16_t recent_keys[MASK_RECENT_KEYS];
} Masks;

void masks_free(Masks *masks);

// Folds numbers into a key, which stands for them all: keys are never compared further.
uint64_t masks_key(uint64_t key, const double *numbers, size_t count);
// NULL where there is none. A mask lasts until the next call of masks_find or masks_add.
const Mask *masks_find(Masks *masks, const Images *images, uint64_t key);
// Whether this was lately asked of the same key. A shape that always changes is not worth keeping.
bool masks_seen_before(Masks *masks, uint64_t key);
// Follows a masks_find that failed. NULL when there is no room for now, or there are no spans.
const Mask *masks_add(Masks *masks, Images *images, uint64_t key, const Span *spans, size_t count);
