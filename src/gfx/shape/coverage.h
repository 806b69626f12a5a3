// Finds how much of each pixel an outline covers, by the non-zero rule, as rectangles that never
// overlap. The work follows the part of the outline that is inside the clip.
#pragma once

#include "render/sprite_template.h"

typedef struct Coverage Coverage;

// The pixel in column i of `rect` is covered `level + i * slope` out of 255.
typedef struct Span {
    Rect rect;
    int level;
    float slope;
} Span;

enum { SPAN_SHIFT = 20 };

// The levels across a span, from its first column.
static inline Gradient span_gradient(const Span *span) {
    double step = span->slope * (double)(1 << SPAN_SHIFT);
    return (Gradient){.start =
                          (int32_t)((span->level + 0.5) * (1 << SPAN_SHIFT) + step * SAMPLE_BIAS_X),
                      .step_x = (int32_t)(step + copysign(0.5, step))};
}

// In white, into pixels whose corner is at `left`, `top`.
static inline void span_paint(const Span *span, const Pixels *pixels, int left, int top) {
    Rect rect = span->rect;
    uint32_t *row = pixels_row(pixels, rect.y - top) + (rect.x - left);
    if (rect.width == 1 && rect.height == 1) { // as most of a small outline's are
        *row = span->level * 0x01010101u;
        return;
    }
    Gradient levels = span_gradient(span);
    for (ptrdiff_t y = 0, stride = pixels->stride_px; y < rect.height; y++)
        for (int x = 0; x < rect.width; x++)
            row[y * stride + x] =
                CLAMP((levels.start + x * levels.step_x) >> SPAN_SHIFT, 0, 255) * 0x01010101u;
}

Coverage *coverage_create(void);
void coverage_destroy(Coverage *coverage);

// `clip` is not empty, and lies within a frame. Unless `smooth`, a pixel is wholly covered when its
// centre is, as it is by a quad.
void coverage_begin(Coverage *coverage, Rect clip, bool smooth);
// Edges come in any order, and together make closed loops. With a point that is not finite, the
// outline covers nothing.
void coverage_edge(Coverage *coverage, Point from, Point to);
// The spans last until the next coverage_begin.
const Span *coverage_end(Coverage *coverage, size_t *count);
// In place of coverage_end: draws it in white. `pixels` is clear, and the clip is all of it.
void coverage_paint(Coverage *coverage, const Pixels *pixels);
