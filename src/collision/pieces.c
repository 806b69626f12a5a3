#include "collision/pieces.h"

enum { MAX_CUT_CORNERS = 128 };

typedef struct PolygonCutter {
    ConvexPieces *pieces;
    Affine place;
    bool one_way;
} PolygonCutter;

static void add_piece(const PolygonCutter *cutter, const Point *corners, int count) {
    ConvexPiece *piece = array_push(cutter->pieces);
    *piece = (ConvexPiece){.one_way = cutter->one_way, .corner_count = count};
    for (int i = 0; i < count; i++)
        piece->corners[i] = affine_apply(&cutter->place, corners[i]);
}

static void add_lines(const PolygonCutter *cutter, const Point *points, size_t count,
                      size_t lines) {
    for (size_t i = 0; i < lines; i++)
        add_piece(cutter, (Point[]){points[i], points[(i + 1) % count]}, 2);
}

// Positive for a clockwise turn at `b`.
static double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

static bool is_convex(const Point *points, int count, double sense) {
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++)
            if (turn(points[i], points[(i + 1) % count], points[k]) * sense < 0)
                return false;
    return true;
}

static bool crosses_itself(const Point *points, int count) {
    for (int i = 0; i < count; i++) {
        for (int k = i + 2; k < count; k++) {
            Point a = points[i], b = points[i + 1], c = points[k], d = points[(k + 1) % count];
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

static bool is_ear(const Point *points, int count, const Point ear[3], double sense) {
    for (int i = 0; i < count; i++) {
        bool inside = true;
        for (int k = 0; k < 3; k++)
            inside &= turn(ear[k], ear[(k + 1) % 3], points[i]) * sense >= 0 &&
                      (points[i].x != ear[k].x || points[i].y != ear[k].y);
        if (inside)
            return false;
    }
    return true;
}

// Takes off one triangle, or a corner that is no turn. False if there is neither.
static bool cut_ear(const PolygonCutter *cutter, Point *points, int count, double sense) {
    for (int i = 0; i < count; i++) {
        Point ear[3] = {points[(i + count - 1) % count], points[i], points[(i + 1) % count]};
        double bend = turn(ear[0], ear[1], ear[2]) * sense;
        if (bend < 0 || (bend > 0 && !is_ear(points, count, ear, sense)))
            continue;
        if (bend > 0)
            add_piece(cutter, ear, 3);
        memmove(points + i, points + i + 1, (size_t)(count - i - 1) * sizeof *points);
        return true;
    }
    return false;
}

static void add_polygon(const PolygonCutter *cutter, const Point *given, size_t given_count) {
    double sense = 0;
    for (size_t i = 2; i < given_count; i++)
        sense += turn(given[0], given[i - 1], given[i]);
    if (sense == 0 || given_count > MAX_CUT_CORNERS || crosses_itself(given, (int)given_count)) {
        add_lines(cutter, given, given_count, given_count);
        return;
    }
    Point points[MAX_CUT_CORNERS];
    memcpy(points, given, given_count * sizeof *points);
    int count = (int)given_count;
    for (; count > SOLID_MAX_CORNERS || !is_convex(points, count, sense); count--) {
        if (!cut_ear(cutter, points, count, sense)) {
            add_lines(cutter, points, (size_t)count, (size_t)count);
            return;
        }
    }
    add_piece(cutter, points, count);
}

// A box whose corners are quarters of an ellipse.
static void add_rounded(const PolygonCutter *cutter, Point size, Point radius) {
    bool is_tall = size.y - 2 * radius.y > size.x - 2 * radius.x;
    bool is_ellipse = size.x == 2 * radius.x && size.y == 2 * radius.y;
    const int half = SOLID_MAX_CORNERS / 2;
    Point corners[SOLID_MAX_CORNERS];
    for (int i = 0; i < half; i++) {
        double angle = PI * i / (is_ellipse ? half : half - 1) + (is_tall ? 0 : PI / 2);
        corners[i] = (Point){radius.x * (1 + cos(angle)), size.y - radius.y * (1 - sin(angle))};
        corners[half + i] = (Point){size.x - corners[i].x, size.y - corners[i].y};
    }
    add_piece(cutter, corners, SOLID_MAX_CORNERS);
}

void pieces_add(ConvexPieces *pieces, const MapObject *shape, bool one_way) {
    PolygonCutter cutter = {pieces, affine_make(shape->position, shape->rotation, 1, 1), one_way};
    Point size = shape->size;
    double radius = MIN(size.x, size.y) / 2;
    if (shape->shape == MAP_POLYGON)
        add_polygon(&cutter, shape->points, shape->point_count);
    else if (shape->shape == MAP_POLYLINE)
        add_lines(&cutter, shape->points, shape->point_count, MAX(shape->point_count, 1) - 1);
    else if (shape->shape == MAP_ELLIPSE && radius > 0)
        add_rounded(&cutter, size, (Point){size.x / 2, size.y / 2});
    else if (shape->shape == MAP_CAPSULE && radius > 0)
        add_rounded(&cutter, size, (Point){radius, radius});
    else if (shape->shape == MAP_RECTANGLE && (size.x > 0 || size.y > 0))
        add_piece(&cutter, (Point[]){{0, 0}, {size.x, 0}, size, {0, size.y}}, 4);
}
