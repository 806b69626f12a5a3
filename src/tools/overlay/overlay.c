#include "tools/overlay/overlay.h"

#include "platform/disk.h"
#include "platform/files.h"
#include "tools/overlay/panel.h"

typedef struct Inspector {
    Overlay base; // first, so that the pointer given out is the inspector's
    Panel panel;
    bool told_of_shift;
    bool left_shift, right_shift;
    bool taken[OVERLAY_KEYS]; // the last press was, and so its repeats and release are
} Inspector;

static void hide(Inspector *self) {
    if (self->panel.game->debug == self->panel.debug)
        self->panel.game->debug = NULL;
    debug_draw_destroy(self->panel.debug);
    self->panel.debug = NULL;
    self->base.paused = false;
}

static void destroy(Overlay *overlay) {
    Inspector *self = (Inspector *)overlay;
    if (self->panel.debug)
        hide(self);
    free(self);
}

static void act(Inspector *self, OverlayKey key) {
    Panel *panel = &self->panel;
    switch (key) {
    case OVERLAY_PAGE:
        panel->page = (panel->page + 1) % PAGE_COUNT;
        panel->chosen = 0;
        break;
    case OVERLAY_BOUNDS: panel->bounds = !panel->bounds; break;
    case OVERLAY_SHAPES: panel->shapes = !panel->shapes; break;
    case OVERLAY_NEXT: panel->chosen++; break;
    case OVERLAY_PAUSE:
        self->base.paused = !self->base.paused;
        self->base.steps = 0;
        break;
    case OVERLAY_STEP:
        self->base.steps = self->base.paused ? self->base.steps + 1 : 0;
        self->base.paused = true;
        break;
    default:
        if (self->panel.debug)
            hide(self);
        else
            self->panel.debug = debug_draw_create(self->panel.game->atlas);
    }
}

static bool take_key(Inspector *self, OverlayKey key, const Event *event) {
    if (event->type == EVENT_CONTROL && event->value) {
        self->taken[key] = (self->panel.debug || key == OVERLAY_HIDE) &&
                           (self->left_shift || self->right_shift ||
                            !overlay_key_needs_shift(self->panel.game, key));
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
    if (!self->told_of_shift && overlay_key_needs_shift(self->panel.game, OVERLAY_HIDE)) {
        report("Shift+F3 shows the overlay while the game uses F3");
        self->told_of_shift = true;
    }
    if (!self->panel.debug)
        return;
    panel_draw(&self->panel, overlay->paused, between);
    self->panel.game->debug = self->panel.debug;
}

// Also while hidden, so that a stutter can be looked at after it has been felt.
static void note_frame(Overlay *overlay, double frame_seconds) {
    Inspector *self = (Inspector *)overlay;
    Panel *panel = &self->panel;
    float *ms = panel->history_ms[panel->history_count++ % HISTORY_FRAMES];
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        ms[phase] =
            (float)(phase == PHASE_FRAME ? frame_seconds : self->panel.game->seconds[phase]) * 1000;
}

Overlay *overlay_create(Game *game) {
    if (!files_root() || !disk_is_folder(files_root()))
        return NULL;
    Inspector *self = memory_zeroed(1, sizeof *self);
    self->base = (Overlay){.take_event = take_event, draw, note_frame, suspend, destroy};
    self->panel = (Panel){.game = game, .pages = PAGES};
    return &self->base;
}
