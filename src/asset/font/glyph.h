// What every kind of font gives: glyphs in a row, and their pictures.
#pragma once

#include "base/memory.h"
#include "base/pixels.h"

enum { MISSING_GLYPH = 0 }; // of any font: it stands for the characters that the font lacks
enum { SCRIPT_LATIN = 'L' << 24 | 'a' << 16 | 't' << 8 | 'n' };

// Lengths are in the font's unit.
typedef struct FontMetrics {
    double size, ascent, line_height;
    double reach; // no glyph or advance goes further from the pen
    bool colored; // a typeface that has glyphs in colours of their own
} FontMetrics;

// Characters of one script and direction, to be turned into the glyphs of one font.
typedef struct TextRun {
    const uint32_t *characters; // of the whole paragraph
    uint32_t first, end;
    uint32_t script; // its ISO 15924 tag
    bool right_to_left;
    float scale; // pixels in a unit of the font
} TextRun;

// In the order of the characters, whichever way they read. Lengths are pixels.
typedef struct ShapedGlyph {
    uint32_t glyph;
    uint32_t cluster; // index of the first character; no line breaks within a cluster
    float advance, x, y;
} ShapedGlyph;

typedef ARRAY(ShapedGlyph) ShapedGlyphs;

// The caller destroys `pixels`, which has no data for a blank glyph.
typedef struct GlyphArt {
    Pixels pixels;
    Point corner; // from the pen on the baseline to the top left, in the art's pixels
} GlyphArt;

static inline uint32_t white_of_alpha(uint32_t alpha) {
    return alpha * 0x01010101;
}

static inline uint32_t white_of_fraction(double fraction) {
    return white_of_alpha((uint32_t)(CLAMP(fraction, 0, 1) * 255 + 0.5));
}

static inline uint64_t pair_key(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}
