// Rectangles, circles, lines and polygons, drawn as sprites of which no two share a pixel. They are
// smooth unless the context is one of pixel art.
#pragma once

#include "gfx/context.h"
#include "gfx/shape/outline.h"

// Working room, for the contexts of one Images.
typedef struct Shapes Shapes;

Shapes *shapes_create(void);
void shapes_destroy(Shapes *shapes);

// Starts a shape, with no points. The context has the alpha, and that of `paint` is ignored.
void shapes_begin(Shapes *shapes, const DrawContext *ctx, Paint paint);
void shapes_add_point(Shapes *shapes, Point point);

// Each of these ends the shape. A `border` lies inside the edge, and an infinite one fills.
// `at` is where the game put the origin of the context.
void shapes_rect(Shapes *shapes, Point at, Bounds box, double radius, double border);
// Around the context's origin.
void shapes_circle(Shapes *shapes, double radius, double border);
void shapes_fill(Shapes *shapes);
void shapes_stroke(Shapes *shapes, Stroke stroke);
