// The overlay's frame: tabs, keys, and the outlines that it lays over the game.
#include "tools/overlay/panel.h"

#include <stdarg.h>
#include <stdio.h>

#include "script/inspect.h"

enum {
    TEXT_EDGE = 2 * PANEL_MARGIN,
    HEADER_HEIGHT = ROW_HEIGHT + PANEL_MARGIN,
    KEY_ROWS = 3,
    LINE_BYTES = 200,
    MOST_OUTLINES = 5000, // of objects, and as many of bodies
};

static const struct {
    const char *name;
    uint32_t ink;
    int width;
} FIGURES[FIGURE_KINDS] = {
    [FIGURE_RECTANGLE] = {"bounds", 0xe04fd8ff, 1}, [FIGURE_ORIGIN] = {"origin", INK_BRIGHT, 3},
    [FIGURE_BODY] = {"body", 0xff62ff7a, 2},        [FIGURE_TILE] = {"tile", 0xc0ffe14d, 1},
    [FIGURE_ONE_WAY] = {"one-way", 0xffff8a3d, 2},  [FIGURE_SENSOR] = {"sensor", 0xffff6bf0, 1},
};

Rect panel_box(const Panel *panel, int x, int y, int width, int height) {
    int scale = panel->scale;
    return (Rect){(TEXT_EDGE + x) * scale, (panel->y + y) * scale, width * scale, height * scale};
}

static int write_text(Panel *panel, int x, bool ends_there, uint32_t ink, const char *format,
                      va_list arguments) {
    char line[LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    if (ends_there)
        x -= debug_draw_text_width(panel->debug, line, SIZE_MAX) / panel->scale - 1;
    Rect room = panel_box(panel, x, 0, PANEL_WIDTH + 1 - x, 0);
    size_t size = debug_draw_text_fit(panel->debug, line, SIZE_MAX, room.width);
    return debug_draw_text(panel->debug, room.x, room.y, ink, line, size) / panel->scale -
           TEXT_EDGE;
}

int panel_text(Panel *panel, int x, uint32_t ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    x = write_text(panel, x, false, ink, format, arguments);
    va_end(arguments);
    return x;
}

void panel_figure(Panel *panel, int right, uint32_t ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_text(panel, right, true, ink, format, arguments);
    va_end(arguments);
}

void panel_pair(Panel *panel, int x, const char *name, const char *format, ...) {
    panel_text(panel, x, INK_DIM, "%s", name);
    va_list arguments;
    va_start(arguments, format);
    write_text(panel, x ? PANEL_WIDTH : PANEL_WIDTH / 2 - 2 * PANEL_MARGIN, true, INK_BRIGHT,
               format, arguments);
    va_end(arguments);
}

typedef struct Outliner {
    Panel *panel;
    int count;
    bool left_out;
} Outliner;

static bool draw_figure(void *context, const InspectedShape *figure) {
    Outliner *outliner = context;
    Panel *panel = outliner->panel;
    if (outliner->count == MOST_OUTLINES) {
        outliner->left_out = true;
        return false;
    }
    outliner->count += figure->kind != FIGURE_RECTANGLE; // an object counts by its origin
    Point from = viewport_logical_to_px(panel->viewport, figure->corners[figure->corner_count - 1]);
    Point first = viewport_logical_to_px(panel->viewport, figure->corners[0]);
    bool is_tiny_circle = figure->corner_count == FIGURE_MAX_CORNERS &&
                          fabs(first.x - from.x) + fabs(first.y - from.y) < 2;
    for (int stride = is_tiny_circle ? 3 : 1, i = stride - 1; i < figure->corner_count;
         i += stride) {
        Point to = viewport_logical_to_px(panel->viewport, figure->corners[i]);
        debug_draw_line(panel->debug, from, to, FIGURES[figure->kind].width * panel->scale,
                        FIGURES[figure->kind].ink);
        from = to;
    }
    return true;
}

// False if there were too many.
static bool draw_outlines(Panel *panel) {
    Outliner objects = {.panel = panel}, bodies = objects;
    if (panel->view->bounds || panel->view->shapes)
        debug_draw_fill(panel->debug, panel->viewport->shown,
                        0x60000000); // for the lines to stand out
    if (panel->view->bounds)
        script_outline_objects(panel->game->script, panel->between, draw_figure, &objects);
    if (panel->view->shapes)
        script_outline_bodies(panel->game->script, panel->between, draw_figure, &bodies);
    return !objects.left_out && !bodies.left_out;
}

static void draw_rule(Panel *panel, int y) {
    debug_draw_fill(panel->debug, panel_box(panel, 0, y, PANEL_WIDTH, 1), 0x30ffffff);
}

static void draw_header(Panel *panel) {
    draw_rule(panel, ROW_HEIGHT + 1);
    for (int page = 0, x = 0; page < PAGE_COUNT; page++) {
        bool open = page == (int)panel->view->page;
        int end = panel_text(panel, x, open ? INK_BRIGHT : INK_DIM, "%s", panel->pages[page].title);
        if (open)
            debug_draw_fill(panel->debug, panel_box(panel, x, ROW_HEIGHT, end - x - 1, 2),
                            INK_ACCENT);
        x = end + 12;
    }
    bool paused = panel->paused;
    panel_figure(panel, PANEL_WIDTH, paused ? INK_ACCENT : INK_DIM, "%stick %lld",
                 paused ? "PAUSED at " : "", (long long)panel->game->stats.ticks);
    panel->y += HEADER_HEIGHT;
}

static void draw_legend(Panel *panel) {
    const View *view = panel->view;
    for (int kind = 0, x = 0; kind < FIGURE_KINDS; kind++) {
        if (!(kind <= FIGURE_ORIGIN ? view->bounds : view->shapes))
            continue;
        debug_draw_fill(panel->debug, panel_box(panel, x, 4, 5, 5), FIGURES[kind].ink);
        x = panel_text(panel, x + 8, INK_DIM, "%s", FIGURES[kind].name) + 10;
    }
    panel->y += ROW_HEIGHT;
}

static void draw_keys(Panel *panel) {
    const View *view = panel->view;
    const struct {
        OverlayKey key;
        bool on;
        const char *effect;
    } hints[] = {
        {OVERLAY_PAGE, false, "page"},
        {OVERLAY_BOUNDS, view->bounds, "bounds"},
        {OVERLAY_SHAPES, view->shapes, "collision"},
        {OVERLAY_HIDE, false, "hide"},
        {OVERLAY_PAUSE, panel->paused, panel->paused ? "resume" : "pause"},
        {OVERLAY_STEP, false, "step"},
        {OVERLAY_NEXT, false, panel->pages[view->page].next},
    };
    for (size_t i = 0; i < COUNT_OF(hints) && hints[i].effect; i++) {
        KeyHint key = view->keys[hints[i].key];
        panel->y += i && i % 3 == 0 ? ROW_HEIGHT : 0;
        int x = panel_text(panel, (int)(i % 3) * PANEL_WIDTH / 3, INK_ACCENT, "%sF%d",
                           key.needs_shift ? "Shift+" : "", key.number);
        panel_text(panel, x + 4, hints[i].on ? INK_BRIGHT : INK_DIM, "%s", hints[i].effect);
    }
}

void panel_draw(Panel *panel) {
    const View *view = panel->view;
    const PanelPage *page = &panel->pages[view->page];
    debug_draw_clip(panel->debug, panel->viewport->shown);
    bool all_outlined = draw_outlines(panel), has_legend = view->bounds || view->shapes;
    debug_draw_clip(panel->debug, (Rect){0, 0, panel->viewport->window_px.width,
                                         panel->viewport->window_px.height});
    panel->y = TEXT_EDGE - 2;
    if (page->draw_behind)
        page->draw_behind(panel);

    int rows = KEY_ROWS - !page->next + has_legend + !all_outlined;
    int height = HEADER_HEIGHT + page->height + PANEL_MARGIN + rows * ROW_HEIGHT;
    debug_draw_fill(panel->debug,
                    panel_box(panel, -PANEL_MARGIN, 2 - PANEL_MARGIN,
                              PANEL_WIDTH + 2 * PANEL_MARGIN, height + 2 * PANEL_MARGIN - 4),
                    INK_PANEL);
    draw_header(panel);
    int top = panel->y;
    page->draw(panel);
    panel->y = top + page->height + PANEL_MARGIN;
    draw_rule(panel, -PANEL_MARGIN / 2);
    if (has_legend)
        draw_legend(panel);
    if (!all_outlined) {
        panel_text(panel, 0, INK_ACCENT, "Too many to outline: only %d are shown", MOST_OUTLINES);
        panel->y += ROW_HEIGHT;
    }
    draw_keys(panel);
}
