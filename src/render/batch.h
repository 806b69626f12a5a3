// Groups sprites into draw calls wherever that cannot change the picture.
#pragma once

#include "render/frame.h"

typedef struct Batcher Batcher;

Batcher *batcher_create(void);
void batcher_destroy(Batcher *batcher);

// Fills in the batches of `pass`. Sprites that do not overlap may change places, and then
// `pass->sprites` becomes a copy. Both are the batcher's, and last until the next call.
void batcher_group(Batcher *batcher, Pass *pass);
