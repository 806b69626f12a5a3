// The inside of the overlay: what it is set to show, and the panel that its pages write on.
#pragma once

#include "app/game.h"

typedef enum OverlayKey {
    OVERLAY_PAGE,
    OVERLAY_BOUNDS,
    OVERLAY_HIDE,
    OVERLAY_SHAPES,
    OVERLAY_PAUSE,
    OVERLAY_STEP,
    OVERLAY_NEXT,
    OVERLAY_KEYS,
} OverlayKey;

typedef enum PageId { PAGE_FRAMES, PAGE_BATCHES, PAGE_ATLAS, PAGE_COUNT } PageId;

// Lengths are pixels of the built-in font, which the panel scales.
enum { PANEL_WIDTH = 300, PANEL_MARGIN = 8, ROW_HEIGHT = 13, HISTORY_FRAMES = PANEL_WIDTH / 2 };

#define INK_BRIGHT 0xfff4f1ff
#define INK_DIM 0xffb0adc8
#define INK_ACCENT 0xffffc857
#define INK_PANEL 0xe812111c
#define INK_WELL 0x90000000

typedef struct KeyHint {
    int number;       // 3 for F3
    bool needs_shift; // since the game uses it
} KeyHint;

typedef struct View {
    PageId page;
    bool bounds, shapes;
    size_t chosen; // counts OVERLAY_NEXT on this page
    KeyHint keys[OVERLAY_KEYS];
    float history_ms[HISTORY_FRAMES][PHASE_COUNT]; // a ring
    size_t history_count;
} View;

typedef struct Panel {
    const Game *game;
    const View *view;
    const struct PanelPage *pages; // PAGES
    DebugDraw *debug;
    const Viewport *viewport;
    bool paused;
    double between;
    int scale;
    int y; // of the next row
} Panel;

// x counts from the panel's text edge, and y from the next row. Gives window pixels.
Rect panel_box(const Panel *panel, int x, int y, int width, int height);
// In the next row. Returns the x at which it ends.
int panel_text(Panel *panel, int x, uint32_t ink, const char *format, ...) PRINTF_LIKE(4);
// The same, ending at `right`.
void panel_figure(Panel *panel, int right, uint32_t ink, const char *format, ...) PRINTF_LIKE(4);
// A name at `x`, and a value at the end of that half of the row.
void panel_pair(Panel *panel, int x, const char *name, const char *format, ...) PRINTF_LIKE(4);

// Draws the whole overlay, once `debug` has been begun.
void panel_draw(Panel *panel);

// pages.c
typedef struct PanelPage {
    const char *title;
    const char *next; // what OVERLAY_NEXT does, or NULL
    int height;
    void (*draw)(Panel *panel);
    void (*draw_behind)(Panel *panel); // over the game; may be NULL
} PanelPage;

extern const PanelPage PAGES[PAGE_COUNT];
