// Finds how much of each pixel an outline covers, by the non-zero rule, as rectangles that never
// overlap. The work follows the part of the outline that is inside the clip.
#pragma once

#include "base/geometry.h"

typedef struct Coverage Coverage;

// The pixel in column i of `rect` is covered `level + i * slope` out of 255.
typedef struct Span {
    Rect rect;
    int level;
    float slope;
} Span;

typedef void SpanSink(void *context, const Span *span);

Coverage *coverage_create(void);
void coverage_destroy(Coverage *coverage);

// `clip` is not empty, and lies within a frame. Unless `smooth`, a pixel is wholly covered when its
// centre is, as it is by a quad.
void coverage_begin(Coverage *coverage, Rect clip, bool smooth);
// Edges come in any order, and together make closed loops. With a point that is not finite, the
// outline covers nothing.
void coverage_edge(Coverage *coverage, Point from, Point to);
void coverage_end(Coverage *coverage, SpanSink *sink, void *context);
