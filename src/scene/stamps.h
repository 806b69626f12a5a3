// Small pictures in the shared atlas, made on first use, that draw the commonest shapes as one or
// two sprites. All positions are in the frame's pixels.
#pragma once

#include "scene/coverage.h"
#include "scene/pen.h"

typedef enum StampKind {
    STAMP_RAMP,
    STAMP_BARS,
    STAMP_SMALL_DISC,
    STAMP_DISC,
    STAMP_RING,
    STAMP_HARD_DISCS,
    STAMP_KINDS,
} StampKind;

// Starts as all zeros. The pictures last as long as the Images of the pens.
typedef struct Stamps {
    const AtlasImage *pictures[STAMP_KINDS];
} Stamps;

typedef struct Brush {
    Pen pen;
    Paint paint; // the pen has the alpha
    Stamps *stamps;
} Brush;

// A SpanSink, whose context is a Brush.
void stamp_span(void *context, const Span *span);
// Fills the image of the unit square, with hard edges.
void stamp_solid(const Brush *brush, const Affine *square);

// These give false, and draw nothing, for a shape that no stamp suits.
bool stamp_smooth_bar(const Brush *brush, const Affine *square);
bool stamp_smooth_disc(const Brush *brush, Point center, double radius);
// `radius` is that of the middle of the line.
bool stamp_smooth_ring(const Brush *brush, Point center, double radius, double width);
bool stamp_hard_disc(const Brush *brush, Point corner, double diameter);
