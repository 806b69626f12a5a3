// Draws a layout with a context, from glyphs made for the size at which they land in the frame.
#pragma once

#include "gfx/context.h"
#include "scene/layout.h"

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
    Point corner; // the top left, in the context's space
    Paint paint;
} Lettering;

// Only the glyphs whose context is within `visible` are drawn.
void lettering_draw(const Lettering *lettering, const DrawContext *ctx, Bounds visible);
