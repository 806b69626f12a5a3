// TrueType and OpenType fonts: outlines through FreeType, shaped by HarfBuzz. Their unit is the em.
#pragma once

#include "asset/font/glyph.h"
#include "base/text.h"

typedef struct Typeface Typeface;

typedef struct TypefaceMetrics {
    double ascent, line_height;
    double reach; // no glyph or advance goes further from the pen
} TypefaceMetrics;

bool typeface_recognise(const Text *file);
// Takes the bytes of `file`, also when it fails. The caller adds the file's name to a message.
Typeface *typeface_create(Text *file, Error *error);
void typeface_destroy(Typeface *typeface);

TypefaceMetrics typeface_metrics(const Typeface *typeface);
uint32_t typeface_find(Typeface *typeface, uint32_t character);
// Appends to `glyphs`.
void typeface_shape(Typeface *typeface, const TextRun *run, ShapedGlyphs *glyphs);

// Lengths are pixels.
typedef struct Rendering {
    double size;
    double outline; // the glyph grows by this much
    double shift;   // to the right
    bool hinted;    // level edges move to whole pixels
} Rendering;

// A glyph that is damaged or absurdly large comes out as the missing one does: a box.
GlyphArt typeface_art(Typeface *typeface, uint32_t glyph, Rendering rendering);
