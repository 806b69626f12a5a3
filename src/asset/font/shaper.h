// Turns characters into the glyphs of a TrueType or OpenType font.
#pragma once

#include "asset/font/glyph.h"
#include "base/text.h"

typedef struct Shaper Shaper;

// `file` must outlive the shaper.
Shaper *shaper_create(const Text *file);
void shaper_destroy(Shaper *shaper);

uint32_t shaper_find(Shaper *shaper, uint32_t character);
// Appends to `glyphs`. The result does not depend on what was shaped before.
void shaper_shape(Shaper *shaper, const TextRun *run, ShapedGlyphs *glyphs);
