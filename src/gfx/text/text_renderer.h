// Draws a layout with a context, from glyphs made for the size at which they land in the frame.
#pragma once

#include "gfx/context.h"
#include "gfx/text/layout.h"

// The colour of the bytes up to `end`, from where the span before it ends.
typedef struct TextSpan {
    uint32_t end;
    TextColor color;
} TextSpan;

typedef struct PlacedText {
    const Font *font;
    const Layout *layout;
    const TextSpan *spans; // none, or enough for the whole string
    size_t span_count;
    Point corner; // the top left, in the context's space
    Paint paint;
} PlacedText;

// Only the glyphs whose origin is within `visible` are drawn.
void text_draw(const PlacedText *text, const DrawContext *ctx, Bounds visible);
