// TrueType and OpenType fonts, read by HarfBuzz. Their unit is the em, and y grows downward. Glyphs
// come as the file has them, unhinted, so that no picture depends on a library's version.
#pragma once

#include "asset/font/shaper.h"
#include "base/text.h"

typedef struct Typeface Typeface;

bool typeface_recognise(const Text *file);
// Takes the bytes of `file`, also when it fails. `index` counts the fonts of a collection from 0.
// The caller adds the file's name to a message.
Typeface *typeface_create(Text *file, uint32_t index, Error *error);
void typeface_destroy(Typeface *typeface);

FontMetrics typeface_metrics(const Typeface *typeface);
uint32_t typeface_find(const Typeface *typeface, uint32_t character);
// Lasts as long as the typeface. `language` is a BCP 47 tag, or empty.
Shaper *typeface_shaper(Typeface *typeface, const char *language);

#define FLATNESS_PX 0.05 // how far a polygon strays from its curve

// Closed polygons, filled by the non-zero rule. No point is the same as the next.
typedef struct Contours {
    ARRAY(Point) points;
    ARRAY(size_t) ends; // where each polygon stops in `points`
} Contours;

// Replaces `contours` with a glyph's outline, for an em of `size` pixels.
void typeface_outline(Typeface *typeface, uint32_t glyph, double size, Contours *contours);

// An outline in one colour, of those that are stacked to make a glyph.
typedef struct GlyphLayer {
    uint32_t glyph;
    uint32_t color; // premultiplied
} GlyphLayer;

// False past the last layer. A glyph without colours is its own only layer, in white.
bool typeface_layer(const Typeface *typeface, uint32_t glyph, uint32_t index, GlyphLayer *layer);

// A glyph that is stored as a picture, as emoji often are; blank for any other. Sets `size` to the
// pixels in its em.
GlyphArt typeface_bitmap(const Typeface *typeface, uint32_t glyph, double *size);
