// A row of pixels is cut into slabs in which no edge starts, ends or crosses another. In each, the
// edges that part inside from outside add their exact areas, so overlapping loops count once.
#include "gfx/shape/coverage.h"

#include <limits.h>

#include "base/sort.h"
#include "render/quad.h"

enum { SMOOTH_LINES = 16 }; // the thinnest slabs, in a pixel

typedef struct Edge {
    int first, end; // lines
    int winding;
    double start, step; // x in the middle of the first line, and from one line to the next
    double x;           // in the middle of the line being worked on
} Edge;

typedef ARRAY(Span) Spans;

struct Coverage {
    Rect clip;
    int lines; // in a pixel
    bool broken;
    ARRAY(Edge) edges, active;
    SortItems order, scratch;
    size_t next_edge;

    // How much more of each pixel of the row is covered than of the one before it.
    float changes[FRAME_MAX_SIZE + 2];
    uint64_t crossed[FRAME_MAX_SIZE / 64 + 1]; // by an edge, which also changes the next pixel
    int first_touched, last_touched;

    const Pixels *target; // takes the rows in place of `finished`, unless NULL
    Spans row, above, finished;
    float least_slope, most_slope; // that fit the last span of `row`
};

Coverage *coverage_create(void) {
    return memory_zeroed(1, sizeof(Coverage));
}

void coverage_destroy(Coverage *coverage) {
    array_free(&coverage->edges);
    array_free(&coverage->active);
    array_free(&coverage->order);
    array_free(&coverage->scratch);
    array_free(&coverage->row);
    array_free(&coverage->above);
    array_free(&coverage->finished);
    free(coverage);
}

void coverage_begin(Coverage *coverage, Rect clip, bool smooth) {
    coverage->clip = clip;
    coverage->lines = smooth ? SMOOTH_LINES : 1;
    coverage->broken = false;
    coverage->edges.count = coverage->active.count = coverage->next_edge = 0;
    coverage->first_touched = INT_MAX;
    coverage->last_touched = 0;
}

// The ends of a smooth edge move to the nearest boundary between lines. A hard one is sampled.
static void add_inside(Coverage *coverage, Point top, Point bottom, int winding) {
    Edge edge = {.winding = winding};
    if (coverage->lines == 1) {
        edge.first = (int)quad_snap(top.y);
        edge.end = (int)quad_snap(bottom.y);
        edge.step = (bottom.x - top.x) / (bottom.y - top.y);
        edge.start = top.x + (edge.first + 0.5 - top.y) * edge.step;
    } else {
        edge.first = (int)(top.y * SMOOTH_LINES + 0.5);
        edge.end = (int)(bottom.y * SMOOTH_LINES + 0.5);
        edge.step = (bottom.x - top.x) / MAX(edge.end - edge.first, 1);
        edge.start = top.x + edge.step / 2;
    }
    if (edge.first < edge.end)
        *array_push(&coverage->edges) = edge;
}

static Point at_y(Point a, Point b, double y) {
    if (fabs(b.y - y) < fabs(a.y - y)) // the nearer end loses fewer digits
        return (Point){b.x + (a.x - b.x) * ((y - b.y) / (a.y - b.y)), y};
    return (Point){a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)), y};
}

// What lies beside the clip is flattened against it.
void coverage_edge(Coverage *coverage, Point from, Point to) {
    coverage->broken |= !isfinite((to.x - from.x) + (to.y - from.y));
    Rect clip = coverage->clip;
    double left = clip.x, right = clip.x + clip.width, lowest = clip.y + clip.height;
    int winding = from.y < to.y ? 1 : -1;
    Point a = winding > 0 ? from : to, b = winding > 0 ? to : from;
    if (coverage->broken || a.y == b.y || b.y <= clip.y || a.y >= lowest)
        return;
    Point top = a.y < clip.y ? at_y(a, b, clip.y) : a;
    Point bottom = b.y > lowest ? at_y(a, b, lowest) : b;
    Point enters = {CLAMP(top.x, left, right), top.y};
    Point leaves = {CLAMP(bottom.x, left, right), bottom.y};
    if (enters.x != leaves.x && (enters.x != top.x || leaves.x != bottom.x)) {
        double slope = (bottom.y - top.y) / (bottom.x - top.x);
        enters.y = CLAMP(top.y + (enters.x - top.x) * slope, top.y, bottom.y);
        leaves.y = CLAMP(bottom.y + (leaves.x - bottom.x) * slope, enters.y, bottom.y);
        add_inside(coverage, (Point){enters.x, top.y}, enters, winding);
        add_inside(coverage, leaves, (Point){leaves.x, bottom.y}, winding);
    }
    add_inside(coverage, enters, leaves, winding);
}

// Adds an edge that is `height` tall and on average `inset` into a pixel.
static inline void cross_pixel(Coverage *coverage, unsigned x, double inset, double height) {
    double missed = height * inset;
    coverage->changes[x] += (float)(height - missed);
    coverage->changes[x + 1] += (float)missed;
    coverage->crossed[x / 64] |= (uint64_t)1 << x % 64;
}

// Covers what is right of a line from one x to another; `height` is negative to uncover it.
static inline void add_area(Coverage *coverage, double from, double to, double height) {
    double least = coverage->clip.x, most = least + coverage->clip.width;
    double left = CLAMP(MIN(from, to), least, most), right = CLAMP(MAX(from, to), left, most);
    int first = (int)left, last = (int)right;
    if (first == last)
        cross_pixel(coverage, first, (left + right) / 2 - first, height);
    for (int x = first; first < last && x <= last; x++) {
        double enters = MAX(left, x), leaves = MIN(right, x + 1);
        cross_pixel(coverage, x, (enters + leaves) / 2 - x,
                    (leaves - enters) * (height / (right - left)));
    }
    coverage->first_touched = MIN(coverage->first_touched, first);
    coverage->last_touched = MAX(coverage->last_touched, last + 1);
}

// Leaves the edges that cross a line in `active`, from left to right. Gives the next line at which
// one starts or ends.
static int find_active(Coverage *coverage, int line) {
    int next = INT_MAX;
    while (coverage->next_edge < coverage->order.count && next == INT_MAX) {
        const Edge *edge = &coverage->edges.items[coverage->order.items[coverage->next_edge].index];
        if (edge->first > line) {
            next = edge->first;
        } else {
            *array_push(&coverage->active) = *edge;
            coverage->next_edge++;
        }
    }
    Edge *active = coverage->active.items;
    size_t kept = 0;
    for (size_t i = 0; i < coverage->active.count; i++) {
        Edge edge = active[i];
        if (edge.end <= line)
            continue;
        next = MIN(next, edge.end);
        edge.x = edge.start + (line - edge.first) * edge.step;
        size_t at = kept++;
        for (; at && active[at - 1].x > edge.x; at--)
            active[at] = active[at - 1];
        active[at] = edge;
    }
    coverage->active.count = kept;
    return next;
}

// How many of so many lines the active edges keep their order for.
static int lines_in_order(const Coverage *coverage, int lines) {
    const Edge *active = coverage->active.items;
    for (size_t i = 1; i < coverage->active.count && lines > 1; i++) {
        double gap = active[i].x - active[i - 1].x, closing = active[i - 1].step - active[i].step;
        if (closing * (lines - 1) > gap)
            lines = (int)(gap / closing) + 1;
    }
    return lines;
}

static void add_slab(Coverage *coverage, int lines) {
    double height = (double)lines / coverage->lines;
    int winding = 0;
    for (size_t i = 0; i < coverage->active.count; i++) {
        const Edge *edge = &coverage->active.items[i];
        int sign = !winding - !(winding + edge->winding);
        winding += edge->winding;
        if (!sign)
            continue;
        double from = edge->x - edge->step / 2, to = edge->x + edge->step * (lines - 0.5);
        if (coverage->lines == 1)
            from = to = quad_snap(edge->x);
        add_area(coverage, from, to, sign * height);
    }
}

// Whether the last span of the row can run on to a level, within rounding.
static bool extend(Coverage *coverage, Span *last, Rect rect, int level) {
    if (level == 255 || last->level == 255)
        return level == last->level;
    const float tolerance = 0.75f;
    float least = coverage->least_slope, most = coverage->most_slope;
    const int distances[] = {last->rect.width, last->rect.width + rect.width - 1};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        least = MAX(least, ((float)(level - last->level) - tolerance) / (float)distances[i]);
        most = MIN(most, ((float)(level - last->level) + tolerance) / (float)distances[i]);
    }
    if (least > most)
        return false;
    coverage->least_slope = least;
    coverage->most_slope = most;
    last->slope = least <= 0 && most >= 0 ? 0 : (least + most) / 2;
    return true;
}

static void add_run(Coverage *coverage, Rect rect, int level) {
    Span *last = coverage->row.count ? array_last(&coverage->row) : NULL;
    if (last && last->rect.x + last->rect.width == rect.x && extend(coverage, last, rect, level)) {
        last->rect.width += rect.width;
        return;
    }
    *array_push(&coverage->row) = (Span){rect, level, 0};
    coverage->most_slope = rect.width > 1 ? 0 : 255;
    coverage->least_slope = -coverage->most_slope;
}

static void gather_row(Coverage *coverage, int y, int height) {
    float sum = 0;
    int from = 0;
    uint64_t carry = 0;
    for (int word = coverage->first_touched / 64; word <= coverage->last_touched / 64; word++) {
        uint64_t crossed = coverage->crossed[word];
        for (uint64_t bits = crossed | crossed << 1 | carry; bits; bits &= bits - 1) {
            int x = word * 64 + __builtin_ctzll(bits), level = (int)(sum * 255 + 0.51f);
            if (level > 0 && from < coverage->clip.x + coverage->clip.width)
                add_run(coverage, (Rect){from, y, x - from, height}, MIN(level, 255));
            sum += coverage->changes[x];
            coverage->changes[x] = 0;
            from = x;
        }
        coverage->crossed[word] = 0;
        carry = crossed >> 63;
    }
    coverage->first_touched = INT_MAX;
    coverage->last_touched = 0;
}

// A span that the new row repeats grows downward; the others of the row above are finished.
static void finish_row(Coverage *coverage) {
    Spans row = coverage->row;
    size_t at = 0;
    for (size_t i = 0; i < coverage->above.count; i++) {
        const Span *old = &coverage->above.items[i];
        while (at < row.count && row.items[at].rect.x < old->rect.x)
            at++;
        Span *below = at < row.count ? &row.items[at] : NULL;
        if (below && below->rect.x == old->rect.x && below->rect.width == old->rect.width &&
            below->level == old->level && below->slope == old->slope) {
            below->rect.y = old->rect.y;
            below->rect.height += old->rect.height;
        } else {
            *array_push(&coverage->finished) = *old;
        }
    }
    coverage->row = coverage->above;
    coverage->row.count = 0;
    coverage->above = row;
}

static bool all_vertical(const Coverage *coverage) {
    for (size_t i = 0; i < coverage->active.count; i++)
        if (coverage->active.items[i].step != 0)
            return false;
    return true;
}

// Gives how many rows from `y` on are alike, or 0 below the last edge.
static int scan_row(Coverage *coverage, int y) {
    int top = y * coverage->lines, bottom = top + coverage->lines, rows = 1;
    for (int line = top; line < bottom;) {
        int next = find_active(coverage, line);
        if (line == top && next == INT_MAX)
            return 0;
        if (line == top && next >= bottom && all_vertical(coverage))
            rows = (next - top) / coverage->lines;
        int lines = lines_in_order(coverage, MIN(next, bottom) - line);
        add_slab(coverage, lines);
        line += lines;
    }
    return rows;
}

static void scan(Coverage *coverage) {
    size_t count = coverage->edges.count;
    if (coverage->broken || count == 0)
        return;
    array_resize(&coverage->order, count);
    for (size_t i = 0; i < count; i++)
        coverage->order.items[i] = (SortItem){coverage->edges.items[i].first, (uint32_t)i};
    sort_items(coverage->order.items, count, &coverage->scratch);
    int y = (int)coverage->order.items[0].key / coverage->lines;
    for (int rows; (rows = scan_row(coverage, y)); y += rows) {
        gather_row(coverage, y, rows);
        if (!coverage->target) {
            finish_row(coverage);
            continue;
        }
        for (size_t i = 0; i < coverage->row.count; i++)
            span_paint(&coverage->row.items[i], coverage->target, 0, 0);
        coverage->row.count = 0;
    }
    finish_row(coverage);
}

const Span *coverage_end(Coverage *coverage, size_t *count) {
    coverage->finished.count = 0;
    scan(coverage);
    *count = coverage->finished.count;
    return coverage->finished.items;
}

void coverage_paint(Coverage *coverage, const Pixels *pixels) {
    coverage->target = pixels;
    scan(coverage);
    coverage->target = NULL;
}
