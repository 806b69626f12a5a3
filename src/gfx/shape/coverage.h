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
