// What only tests ask of random numbers and of the atlas.
#pragma once

#include "base/random.h"
#include "render/atlas.h"

// From `low` to `high`, both included.
static inline int random_int(Random *random, int low, int high) {
    return low + (int)random_real(random, 0, (double)high - low + 1);
}

static inline int pages_with_images(const Atlas *atlas) {
    int count = 0;
    AtlasPage page;
    for (size_t i = 0; atlas_page(atlas, i, &page); i++)
        count += page.image_count > 0;
    return count;
}
