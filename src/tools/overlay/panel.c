// The overlay's frame: tabs, keys, and the outlines that it lays over the game.
#include "tools/overlay/panel.h"

#include "script/inspect.h"

enum {
    TEXT_EDGE = 2 * PANEL_MARGIN,
    HEADER_HEIGHT = ROW_HEIGHT + PANEL_MARGIN,
    KEY_ROWS = 3,
    LINE_BYTES = 200,
    MOST_OUTLINES = 5000, // of objects, and as many of bodies
};

// The text is drawn at the largest scale that leaves the window at least this size.
static const Size ROOM = {900, 500};

static const struct {
    const char *name;
    uint32_t color;
    int width;
} FIGURES[FIGURE_KINDS] = {
    [FIGURE_RECTANGLE] = {"bounds", 0xe04fd8ff, 1}, [FIGURE_ORIGIN] = {"origin", COLOR_BRIGHT, 3},
    [FIGURE_BODY] = {"body", 0xff62ff7a, 2},        [FIGURE_TILE] = {"tile", 0xc0ffe14d, 1},
    [FIGURE_ONE_WAY] = {"one-way", 0xffff8a3d, 2},  [FIGURE_SENSOR] = {"sensor", 0xffff6bf0, 1},
};

Rect panel_box(const Panel *panel, int x, int y, int width, int height) {
    int scale = panel->scale;
    return (Rect){(TEXT_EDGE + x) * scale, (panel->y + y) * scale, width * scale, height * scale};
}

static int write_text(Panel *panel, int x, bool ends_there, uint32_t color, const char *line) {
    if (ends_there)
        x -= debug_draw_text_width(panel->debug, line, SIZE_MAX) / panel->scale - 1;
    Rect room = panel_box(panel, x, 0, PANEL_WIDTH + 1 - x, 0);
    size_t size = debug_draw_text_fit(panel->debug, line, SIZE_MAX, room.width);
    return debug_draw_text(panel->debug, room.x, room.y, color, line, size) / panel->scale -
           TEXT_EDGE;
}

int panel_text(Panel *panel, int x, uint32_t color, const char *format, ...) {
    char line[LINE_BYTES];
    FORMAT_ARGUMENTS(line, format);
    return write_text(panel, x, false, color, line);
}

void panel_figure(Panel *panel, int right, uint32_t color, const char *format, ...) {
    char line[LINE_BYTES];
    FORMAT_ARGUMENTS(line, format);
    write_text(panel, right, true, color, line);
}

void panel_pair(Panel *panel, int x, const char *name, const char *format, ...) {
    panel_text(panel, x, COLOR_DIM, "%s", name);
    char line[LINE_BYTES];
    FORMAT_ARGUMENTS(line, format);
    write_text(panel, x ? PANEL_WIDTH : PANEL_WIDTH / 2 - 2 * PANEL_MARGIN, true, COLOR_BRIGHT,
               line);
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
    const Viewport *viewport = &panel->game->viewport;
    Point from = viewport_logical_to_px(viewport, figure->corners[figure->corner_count - 1]);
    Point first = viewport_logical_to_px(viewport, figure->corners[0]);
    bool is_tiny_circle = figure->corner_count == FIGURE_MAX_CORNERS &&
                          fabs(first.x - from.x) + fabs(first.y - from.y) < 2;
    for (int stride = is_tiny_circle ? 3 : 1, i = stride - 1; i < figure->corner_count;
         i += stride) {
        Point to = viewport_logical_to_px(viewport, figure->corners[i]);
        debug_draw_line(panel->debug, from, to, FIGURES[figure->kind].width * panel->scale,
                        FIGURES[figure->kind].color);
        from = to;
    }
    return true;
}

// False if there were too many.
static bool draw_outlines(Panel *panel, double between) {
    Outliner objects = {.panel = panel}, bodies = objects;
    if (panel->bounds || panel->shapes) // dimmed, for the lines to stand out
        debug_draw_fill(panel->debug, panel->game->viewport.shown, 0x60000000);
    if (panel->bounds)
        script_outline_objects(panel->game->script, between, draw_figure, &objects);
    if (panel->shapes)
        script_outline_bodies(panel->game->script, between, draw_figure, &bodies);
    return !objects.left_out && !bodies.left_out;
}

static void draw_rule(Panel *panel, int y) {
    debug_draw_fill(panel->debug, panel_box(panel, 0, y, PANEL_WIDTH, 1), 0x30ffffff);
}

static void draw_header(Panel *panel, bool paused) {
    draw_rule(panel, ROW_HEIGHT + 1);
    for (int page = 0, x = 0; page < PAGE_COUNT; page++) {
        bool open = page == (int)panel->page;
        int end =
            panel_text(panel, x, open ? COLOR_BRIGHT : COLOR_DIM, "%s", panel->pages[page].title);
        if (open)
            debug_draw_fill(panel->debug, panel_box(panel, x, ROW_HEIGHT, end - x - 1, 2),
                            COLOR_ACCENT);
        x = end + 12;
    }
    panel_figure(panel, PANEL_WIDTH, paused ? COLOR_ACCENT : COLOR_DIM, "%stick %lld",
                 paused ? "PAUSED at " : "", (long long)panel->game->stats.ticks);
    panel->y += HEADER_HEIGHT;
}

static void draw_legend(Panel *panel) {
    for (int kind = 0, x = 0; kind < FIGURE_KINDS; kind++) {
        if (!(kind <= FIGURE_ORIGIN ? panel->bounds : panel->shapes))
            continue;
        debug_draw_fill(panel->debug, panel_box(panel, x, 4, 5, 5), FIGURES[kind].color);
        x = panel_text(panel, x + 8, COLOR_DIM, "%s", FIGURES[kind].name) + 10;
    }
    panel->y += ROW_HEIGHT;
}

bool overlay_key_needs_shift(const Game *game, OverlayKey key) {
    return !game->replay && input_uses(game->input, KEY_F1 + (int)key - 1);
}

static void draw_keys(Panel *panel, bool paused) {
    const struct {
        OverlayKey key;
        bool on;
        const char *effect;
    } hints[] = {
        {OVERLAY_PAGE, false, "page"},
        {OVERLAY_BOUNDS, panel->bounds, "bounds"},
        {OVERLAY_SHAPES, panel->shapes, "collision"},
        {OVERLAY_HIDE, false, "hide"},
        {OVERLAY_PAUSE, paused, paused ? "resume" : "pause"},
        {OVERLAY_STEP, false, "step"},
        {OVERLAY_NEXT, false, panel->pages[panel->page].next},
    };
    for (size_t i = 0; i < COUNT_OF(hints) && hints[i].effect; i++) {
        panel->y += i && i % 3 == 0 ? ROW_HEIGHT : 0;
        int x = panel_text(panel, (int)(i % 3) * PANEL_WIDTH / 3, COLOR_ACCENT, "%sF%d",
                           overlay_key_needs_shift(panel->game, hints[i].key) ? "Shift+" : "",
                           hints[i].key);
        panel_text(panel, x + 4, hints[i].on ? COLOR_BRIGHT : COLOR_DIM, "%s", hints[i].effect);
    }
}

void panel_draw(Panel *panel, bool paused, double between) {
    const Viewport *viewport = &panel->game->viewport;
    panel->scale = viewport_text_scale(viewport, ROOM);
    debug_draw_begin(panel->debug, viewport->window_px, panel->scale);
    const PanelPage *page = &panel->pages[panel->page];
    debug_draw_clip(panel->debug, viewport->shown);
    bool all_outlined = draw_outlines(panel, between), has_legend = panel->bounds || panel->shapes;
    debug_draw_clip(panel->debug, (Rect){0, 0, FRAME_MAX_SIZE, FRAME_MAX_SIZE});
    panel->y = TEXT_EDGE - 2;
    if (page->draw_behind)
        page->draw_behind(panel);

    int rows = KEY_ROWS - !page->next + has_legend + !all_outlined;
    int height = HEADER_HEIGHT + page->height + PANEL_MARGIN + rows * ROW_HEIGHT;
    debug_draw_fill(panel->debug,
                    panel_box(panel, -PANEL_MARGIN, 2 - PANEL_MARGIN,
                              PANEL_WIDTH + 2 * PANEL_MARGIN, height + 2 * PANEL_MARGIN - 4),
                    COLOR_PANEL);
    draw_header(panel, paused);
    int top = panel->y;
    page->draw(panel);
    panel->y = top + page->height + PANEL_MARGIN;
    draw_rule(panel, -PANEL_MARGIN / 2);
    if (has_legend)
        draw_legend(panel);
    if (!all_outlined) {
        panel_text(panel, 0, COLOR_ACCENT, "Too many to outline: only %d are shown", MOST_OUTLINES);
        panel->y += ROW_HEIGHT;
    }
    draw_keys(panel, paused);
}
