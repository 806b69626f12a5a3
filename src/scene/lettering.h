// Draws a layout with a pen, from glyphs made for the size at which they land in the frame.
#pragma once

#include "scene/layout.h"
#include "scene/pen.h"

// The colour of the bytes up to `end`, from where the span before it ends.
typedef struct TextSpan {
    uint32_t end;
    Ink ink;
} TextSpan;

typedef struct Lettering {
    const Font *font;
    const Layout *layout;
    const TextSpan *spans; // none, or enough for the whole string
    size_t span_count;
    Point corner; // the top left, in the pen's space
    Paint paint;
} Lettering;

// Only the glyphs whose pen is within `visible` are drawn.
void lettering_draw(const Lettering *lettering, const Pen *pen, Bounds visible);
