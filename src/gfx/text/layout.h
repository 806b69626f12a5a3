// Sets a string in lines of glyphs. Lengths are logical pixels, so nothing here depends on the
// window or on how large the text is drawn.
#pragma once

#include "gfx/text/font.h"
#include "schema/gfx.h"

enum { TEXT_MAX_WIDTH = 1 << 30 };

// What a layout is made from.
typedef struct LayoutInput {
    const char *string; // UTF-8; a bad byte shows as U+FFFD
    size_t size;
    Font *font;
    float width; // NaN for no wrapping
    Align align;
} LayoutInput;

typedef struct PlacedGlyph {
    float x, y; // from the start of the line, on its baseline
    uint32_t glyph : 28, face : 4;
    uint32_t offset; // of its character, in the string
} PlacedGlyph;

typedef struct TextLine {
    uint32_t first, end; // its glyphs, without the spaces
    float left, width;
    Align align;
} TextLine;

// Starts as all zeros, and keeps its memory from one use to the next.
typedef struct Layout {
    ARRAY(PlacedGlyph) glyphs;
    ARRAY(TextLine) lines; // at least one
    Point size;            // of the widest line, and of all the lines
} Layout;

void layout_set(Layout *layout, const LayoutInput *input);
void layout_free(Layout *layout);
// No layout of it is larger. Much cheaper than making one.
Point layout_largest_size(const LayoutInput *input);

static inline bool same_width(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}
