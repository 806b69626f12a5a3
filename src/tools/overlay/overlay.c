#include "tools/overlay/overlay.h"

#include "platform/disk.h"
#include "platform/files.h"
#include "tools/overlay/panel.h"

// The text is drawn at the largest scale that leaves the window at least this size.
static const Size ROOM = {900, 500};

typedef struct Inspector {
    Overlay base; // first, so that the pointer given out is the inspector's
    Game *game;
    DebugDraw *debug; // only while shown
    View view;
    bool told_of_shift;
    bool left_shift, right_shift;
    bool taken[OVERLAY_KEYS]; // the last press was, and so its repeats and release are
} Inspector;

static void hide(Inspector *self) {
    if (self->game->debug == self->debug)
        self->game->debug = NULL;
    debug_draw_destroy(self->debug);
    self->debug = NULL;
    self->base.paused = false;
}

static void destroy(Overlay *overlay) {
    Inspector *self = (Inspector *)overlay;
    if (self->debug)
        hide(self);
    free(self);
}

static void act(Inspector *self, OverlayKey key) {
    View *view = &self->view;
    switch (key) {
    case OVERLAY_PAGE:
        view->page = (view->page + 1) % PAGE_COUNT;
        view->chosen = 0;
        break;
    case OVERLAY_BOUNDS: view->bounds = !view->bounds; break;
    case OVERLAY_SHAPES: view->shapes = !view->shapes; break;
    case OVERLAY_NEXT: view->chosen++; break;
    case OVERLAY_PAUSE:
        self->base.paused = !self->base.paused;
        self->base.steps = 0;
        break;
    case OVERLAY_STEP:
        self->base.steps = self->base.paused ? self->base.steps + 1 : 0;
        self->base.paused = true;
        break;
    default:
        if (self->debug)
            hide(self);
        else
            self->debug = debug_draw_create(self->game->atlas);
    }
}

static bool take_key(Inspector *self, OverlayKey key, const Event *event) {
    if (event->type == EVENT_CONTROL && event->value) {
        self->taken[key] =
            (self->debug || key == OVERLAY_HIDE) &&
            (self->left_shift || self->right_shift || !overlay_key_needs_shift(self->game, key));
        if (self->taken[key])
            act(self, key);
    } else if (event->type == EVENT_REPEAT && self->taken[key] && key == OVERLAY_STEP &&
               self->base.paused) {
        self->base.steps = MAX(self->base.steps, 1); // a slow game stops when the key is let go
    }
    return self->taken[key];
}

static bool take_event(Overlay *overlay, const Event *event) {
    Inspector *self = (Inspector *)overlay;
    if (event->type != EVENT_CONTROL && event->type != EVENT_REPEAT)
        return false;
    if (event->type == EVENT_CONTROL && event->control == KEY_LEFT_SHIFT)
        self->left_shift = event->value;
    if (event->type == EVENT_CONTROL && event->control == KEY_RIGHT_SHIFT)
        self->right_shift = event->value;
    int key = event->control - KEY_F1 + 1;
    return key >= OVERLAY_PAGE && key < OVERLAY_KEYS && key != OVERLAY_NOT_OURS &&
           take_key(self, key, event);
}

static void suspend(Overlay *overlay) {
    Inspector *self = (Inspector *)overlay;
    self->left_shift = self->right_shift = false;
    self->base.steps = 0;
}

static void draw(Overlay *overlay, double between) {
    Inspector *self = (Inspector *)overlay;
    if (!self->told_of_shift && overlay_key_needs_shift(self->game, OVERLAY_HIDE)) {
        report("Shift+F3 shows the overlay while the game uses F3");
        self->told_of_shift = true;
    }
    if (!self->debug)
        return;
    const Viewport *viewport = &self->game->viewport;
    Panel panel = {.game = self->game,
                   .pages = PAGES,
                   .view = &self->view,
                   .debug = self->debug,
                   .paused = overlay->paused,
                   .viewport = viewport,
                   .between = between,
                   .scale = viewport_text_scale(viewport, ROOM)};
    debug_draw_begin(self->debug, viewport->window_px, panel.scale);
    panel_draw(&panel);
    self->game->debug = self->debug;
}

// Also while hidden, so that a stutter can be looked at after it has been felt.
static void note_frame(Overlay *overlay, double frame_seconds) {
    Inspector *self = (Inspector *)overlay;
    View *view = &self->view;
    float *ms = view->history_ms[view->history_count++ % HISTORY_FRAMES];
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        ms[phase] =
            (float)(phase == PHASE_FRAME ? frame_seconds : self->game->seconds[phase]) * 1000;
}

Overlay *overlay_create(Game *game) {
    if (!files_root() || !disk_is_folder(files_root()))
        return NULL;
    Inspector *self = memory_zeroed(1, sizeof *self);
    self->base = (Overlay){.take_event = take_event, draw, note_frame, suspend, destroy};
    self->game = game;
    return &self->base;
}
