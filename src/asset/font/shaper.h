// Turns characters into the glyphs of a TrueType or OpenType font.
#pragma once

#include "asset/font/glyph.h"

typedef struct Shaper Shaper;

struct hb_font_t;

// `font` must outlive the shaper. `language` is a BCP 47 tag, or empty.
Shaper *shaper_create(struct hb_font_t *font, const char *language);
void shaper_destroy(Shaper *shaper);

// Its ISO 15924 tag, or 0 for a character that many scripts use.
uint32_t shaper_script(uint32_t character);
uint32_t shaper_find(Shaper *shaper, uint32_t character);
// Appends to `glyphs`; invisible characters give none. The result does not depend on what was
// shaped before.
void shaper_shape(Shaper *shaper, const TextRun *run, ShapedGlyphs *glyphs);
