// Remembers the layouts of text that has no object to keep them: what is drawn from a callback, and
// what is measured.
#pragma once

#include "gfx/text/layout.h"

typedef struct LayoutCache LayoutCache;

LayoutCache *layout_cache_create(void);
void layout_cache_destroy(LayoutCache *cache);
// The layout lasts until the next call of either function.
const Layout *layout_cache_find(LayoutCache *cache, const LayoutInput *input);
// Forgets what was not asked for since the call before.
void layout_cache_age(LayoutCache *cache);
