#include "scene/shapes.h"

#include "scene/stamps.h"

struct Shapes {
    Coverage *coverage;
    Stamps stamps;
    Brush brush;
    ARRAY(Point) points;
};

Shapes *shapes_create(void) {
    Shapes *shapes = memory_zeroed(1, sizeof *shapes);
    shapes->coverage = coverage_create();
    return shapes;
}

void shapes_destroy(Shapes *shapes) {
    coverage_destroy(shapes->coverage);
    array_free(&shapes->points);
    free(shapes);
}

void shapes_begin(Shapes *shapes, const Pen *pen, Paint paint) {
    shapes->brush = (Brush){*pen, paint, &shapes->stamps};
    shapes->points.count = 0;
}

static bool same_point(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

void shapes_add_point(Shapes *shapes, Point point) {
    if (shapes->points.count == 0 || !same_point(*array_last(&shapes->points), point))
        *array_push(&shapes->points) = point;
}

static bool may_show(const Pen *pen, Bounds bounds) {
    const double snapping = 2;
    Bounds box = affine_bounds(&pen->to_frame, bounds);
    Rect clip = pen->clip;
    return pen->alpha > 0 && !rect_is_empty(clip) && box.right + snapping > clip.x &&
           box.bottom + snapping > clip.y && box.left - snapping < clip.x + clip.width &&
           box.top - snapping < clip.y + clip.height;
}

static Outline begin_outline(Shapes *shapes, bool smooth) {
    const Pen *pen = &shapes->brush.pen;
    return outline_begin(shapes->coverage, &pen->to_frame, pen->clip, smooth && !pen->pixel_art);
}

static void end_outline(Shapes *shapes) {
    coverage_end(shapes->coverage, stamp_span, &shapes->brush);
}

// How much the pen enlarges, or NaN where that depends on the direction.
static double even_scale(const Pen *pen) {
    Point x = pen->to_frame.x_axis, y = pen->to_frame.y_axis;
    double across = x.x * x.x + x.y * x.y, down = y.x * y.x + y.y * y.y;
    bool even = fabs(across - down) + fabs(x.x * y.x + x.y * y.y) <= 4e-3 * across;
    return even ? sqrt((across + down) / 2) : NAN;
}

static bool all_whole(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != floor(numbers[i]))
            return false;
    return true;
}

// `square` takes the unit square to the pen's space. False where it takes an outline.
static bool stamp_square(const Brush *brush, const Affine *square, bool crisp) {
    Affine in_frame = affine_multiply(&brush->pen.to_frame, square);
    Bounds box = affine_bounds(&in_frame, (Bounds){0, 0, 1, 1});
    bool upright = affine_is_upright(&in_frame);
    crisp |= upright && all_whole((double[]){box.left, box.top, box.right, box.bottom}, 4);
    if (!crisp && !brush->pen.pixel_art) {
        // The slight blur of a stretched stamp would show on a level edge.
        Point size = affine_turn(&in_frame, (Point){1, 1});
        return (!upright || all_whole((double[]){size.x, size.y}, 2)) &&
               stamp_smooth_bar(brush, &in_frame);
    }
    if (!(box.right - box.left + box.bottom - box.top < 1e5))
        return false; // the ramps of a sprite would be too coarse
    stamp_solid(brush, &in_frame);
    return true;
}

static void outline_rect(Shapes *shapes, Bounds box, double radius, double border, bool smooth) {
    Outline outline = begin_outline(shapes, smooth);
    outline_box(&outline, box, radius, false);
    Bounds hole = {box.left + border, box.top + border, box.right - border, box.bottom - border};
    if (hole.left < hole.right && hole.top < hole.bottom)
        outline_box(&outline, hole, MAX(radius - border, 0), true);
    end_outline(shapes);
}

// Smooth edges between neighbours would show as seams once the window scales them, so a rectangle
// given in whole numbers keeps hard ones, as an image does.
static bool is_crisp(const Pen *pen, Bounds box, Point corner, double border) {
    double thinnest = MIN(MIN(box.right - box.left, box.bottom - box.top), border);
    const double numbers[] = {corner.x + box.left, corner.y + box.top, corner.x + box.right,
                              corner.y + box.bottom, border};
    Point unit = affine_turn(&pen->to_frame, (Point){1, 1});
    return affine_is_upright(&pen->to_frame) && all_whole(numbers, COUNT_OF(numbers)) &&
           thinnest * MIN(fabs(unit.x), fabs(unit.y)) >= 1;
}

void shapes_rect(Shapes *shapes, Point at, Bounds box, double radius, double border) {
    Pen *pen = &shapes->brush.pen;
    Point size = {box.right - box.left, box.bottom - box.top};
    double half = MIN(size.x, size.y) / 2;
    if (!(half > 0 && border > 0) || !may_show(pen, box))
        return;
    radius = MIN(radius, half);
    if (radius > 0 && pen->pixel_art)
        pen_snap(pen, box, 0);
    bool crisp = radius == 0 && is_crisp(pen, box, at, border);
    Affine square = {{size.x, 0}, {0, size.y}, {box.left, box.top}};
    if (radius > 0 || border < half || !stamp_square(&shapes->brush, &square, crisp))
        outline_rect(shapes, box, radius, border, !crisp);
}

// In pixel art, also moves the pen so that the circle looks the same wherever it is.
static bool stamp_circle(Brush *brush, double radius, double border) {
    Point *center = &brush->pen.to_frame.origin;
    if (!brush->pen.pixel_art)
        return border >= radius ? stamp_smooth_disc(brush, *center, radius)
                                : stamp_smooth_ring(brush, *center, radius - border / 2, border);
    double half = MAX(floor(2 * radius + 0.5), 1) / 2;
    Point corner = {snap_origin(center->x - half), snap_origin(center->y - half)};
    *center = (Point){corner.x + half, corner.y + half};
    return border >= radius && stamp_hard_disc(brush, corner, 2 * radius);
}

void shapes_circle(Shapes *shapes, double radius, double border) {
    Bounds box = {-radius, -radius, radius, radius};
    if (!(radius > 0 && border > 0) || !may_show(&shapes->brush.pen, box))
        return;
    double scale = even_scale(&shapes->brush.pen);
    if (!(scale > 0) || !stamp_circle(&shapes->brush, radius * scale, border * scale))
        outline_rect(shapes, box, radius, border, true);
}

static bool points_may_show(const Shapes *shapes, double margin) {
    Bounds all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < shapes->points.count; i++) {
        Point p = shapes->points.items[i];
        all = bounds_union(all, (Bounds){p.x - margin, p.y - margin, p.x + margin, p.y + margin});
    }
    return shapes->points.count && may_show(&shapes->brush.pen, all);
}

void shapes_fill(Shapes *shapes) {
    if (!points_may_show(shapes, 0))
        return;
    Outline outline = begin_outline(shapes, true);
    outline_polygon(&outline, shapes->points.items, shapes->points.count);
    end_outline(shapes);
}

// One pixel for each step along the longer axis, from the pixel of one point to that of the other.
// It always winds the same way.
static Affine pixel_run(Point from, Point to) {
    Point way = {to.x - from.x, to.y - from.y};
    double steps = MAX(fabs(way.x), fabs(way.y));
    Point step = steps > 0 ? (Point){way.x / steps, way.y / steps} : (Point){1, 0};
    Point across = fabs(step.x) >= fabs(step.y) ? (Point){0, step.x} : (Point){-step.y, 0};
    const double off_ties = 1.0 / 2048;
    return (Affine){{way.x + step.x, way.y + step.y},
                    across,
                    {from.x + 0.5 - (step.x + across.x) / 2 + off_ties * fabs(across.x),
                     from.y + 0.5 - (step.y + across.y) / 2 + off_ties * fabs(across.y)}};
}

static void stroke_pixels(Shapes *shapes, bool closed) {
    Pen *pen = &shapes->brush.pen;
    Point *points = shapes->points.items;
    size_t count = shapes->points.count, runs = closed || count == 1 ? count : count - 1;
    for (size_t i = 0; i < count; i++) {
        Point point = affine_apply(&pen->to_frame, points[i]);
        points[i] = (Point){floor(point.x + 1e-6), floor(point.y + 1e-6)};
    }
    pen->to_frame = AFFINE_IDENTITY;
    Outline outline = begin_outline(shapes, false);
    for (size_t i = 0; i < runs; i++) {
        Affine run = pixel_run(points[i], points[i + 1 < count ? i + 1 : 0]);
        if (runs == 1 && stamp_square(&shapes->brush, &run, true))
            return;
        const Point corners[] = {run.origin, affine_apply(&run, (Point){1, 0}),
                                 affine_apply(&run, (Point){1, 1}),
                                 affine_apply(&run, (Point){0, 1})};
        outline_polygon(&outline, corners, COUNT_OF(corners));
    }
    end_outline(shapes);
}

static bool stamp_segment(const Brush *brush, Point from, Point to, Stroke stroke) {
    Point way = {to.x - from.x, to.y - from.y};
    double ratio = stroke.width / sqrt(way.x * way.x + way.y * way.y);
    double cap = stroke.cap == CAP_SQUARE ? ratio : 0;
    Affine square = {way, {-way.y * ratio, way.x * ratio}, from};
    square.origin = affine_apply(&square, (Point){-cap / 2, -0.5});
    square.x_axis = (Point){way.x * (1 + cap), way.y * (1 + cap)};
    return stroke.cap != CAP_ROUND && stamp_square(brush, &square, false);
}

void shapes_stroke(Shapes *shapes, Stroke stroke) {
    Pen *pen = &shapes->brush.pen;
    if (!(stroke.width > 0) || !points_may_show(shapes, 2 * stroke.width))
        return;
    const Point *points = shapes->points.items;
    if (stroke.closed && shapes->points.count > 1 &&
        same_point(points[0], *array_last(&shapes->points)))
        shapes->points.count--;
    size_t count = shapes->points.count;
    if (pen->pixel_art && stroke.width * even_scale(pen) < 1.5) {
        stroke_pixels(shapes, stroke.closed);
        return;
    }
    if (pen->pixel_art) // an odd width on whole numbers is then centred on the points' own pixels
        pen->to_frame.origin =
            (Point){pen->to_frame.origin.x + 1.0 / 256, pen->to_frame.origin.y + 1.0 / 256};
    if (count == 2 && !stroke.closed && stamp_segment(&shapes->brush, points[0], points[1], stroke))
        return;
    Outline outline = begin_outline(shapes, true);
    outline_stroke(&outline, points, count, stroke);
    end_outline(shapes);
}
