// Remembers the layouts of text that has no object to keep them: what is drawn from a callback, and
// what is measured.
#pragma once

#include "scene/layout.h"

typedef struct Layouts Layouts;

Layouts *layouts_create(void);
void layouts_destroy(Layouts *layouts);
// The layout lasts until the next call of either function.
const Layout *layouts_find(Layouts *layouts, const Passage *passage);
// Forgets what was not asked for since the call before.
void layouts_age(Layouts *layouts);
