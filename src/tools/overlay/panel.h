// The inside of the overlay: what it is set to show, and the panel that its pages write on.
#pragma once

#include "app/game.h"

// The number of each one's function key.
typedef enum OverlayKey {
    OVERLAY_PAGE = 1,
    OVERLAY_BOUNDS,
    OVERLAY_HIDE,
    OVERLAY_SHAPES,
    OVERLAY_NOT_OURS, // F5 belongs to --watch
    OVERLAY_PAUSE,
    OVERLAY_STEP,
    OVERLAY_NEXT,
    OVERLAY_KEYS,
} OverlayKey;

typedef enum PageId { PAGE_FRAMES, PAGE_BATCHES, PAGE_ATLAS, PAGE_COUNT } PageId;

// Lengths are pixels of the built-in font, which the panel scales.
enum { PANEL_WIDTH = 300, PANEL_MARGIN = 8, ROW_HEIGHT = 13, HISTORY_FRAMES = PANEL_WIDTH / 2 };

#define COLOR_BRIGHT 0xfff4f1ff
#define COLOR_DIM 0xffb0adc8
#define COLOR_ACCENT 0xffffc857
#define COLOR_PANEL 0xe812111c
#define COLOR_GRAPH 0x90000000

typedef struct Panel {
    Game *game;
    const struct PanelPage *pages; // PAGES
    DebugDraw *debug;              // NULL while it is hidden
    PageId page;
    bool bounds, shapes;
    size_t chosen;                                 // counts OVERLAY_NEXT on this page
    float history_ms[HISTORY_FRAMES][PHASE_COUNT]; // a ring
    size_t history_count;

    // While it is being drawn.
    int scale;
    int y; // of the next row
} Panel;

// x counts from the panel's text edge, and y from the next row. Gives window pixels.
Rect panel_box(const Panel *panel, int x, int y, int width, int height);
// In the next row. Returns the x at which it ends.
int panel_text(Panel *panel, int x, uint32_t color, const char *format, ...) PRINTF_LIKE(4);
// The same, ending at `right`.
void panel_figure(Panel *panel, int right, uint32_t color, const char *format, ...) PRINTF_LIKE(4);
// A name at `x`, and a value at the end of that half of the row.
void panel_pair(Panel *panel, int x, const char *name, const char *format, ...) PRINTF_LIKE(4);

// Whether the game uses that key itself.
bool overlay_key_needs_shift(const Game *game, OverlayKey key);

// Draws the whole overlay into `debug`.
void panel_draw(Panel *panel, bool paused, double between);

// pages.c
typedef struct PanelPage {
    const char *title;
    const char *next; // what OVERLAY_NEXT does, or NULL
    int height;
    void (*draw)(Panel *panel);
    void (*draw_behind)(Panel *panel); // over the game; may be NULL
} PanelPage;

extern const PanelPage PAGES[PAGE_COUNT];
