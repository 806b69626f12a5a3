#include "app/overlay/overlay.h"

#include "app/overlay/panel.h"
#include "platform/disk.h"
#include "platform/files.h"

// F5 belongs to --watch.
static const int KEY_NUMBERS[OVERLAY_KEYS] = {
    [OVERLAY_PAGE] = 1,  [OVERLAY_BOUNDS] = 2, [OVERLAY_HIDE] = 3, [OVERLAY_SHAPES] = 4,
    [OVERLAY_PAUSE] = 6, [OVERLAY_STEP] = 7,   [OVERLAY_NEXT] = 8,
};

// The text is drawn at the largest scale that leaves the window at least this size.
static const Size ROOM = {900, 500};

struct Overlay {
    Game *game;
    bool is_offered; // not to the players of a packed game
    Slate *slate;    // only while shown
    View view;
    int steps; // asked for, and not yet run
    bool told_of_shift;
    bool left_shift, right_shift;
    bool taken[OVERLAY_KEYS]; // the last press was, and so its repeats and release are
};

Overlay *overlay_create(Game *game) {
    Overlay *overlay = memory_zeroed(1, sizeof *overlay);
    overlay->game = game;
    overlay->is_offered = files_root() && disk_is_folder(files_root());
    return overlay;
}

static void hide(Overlay *overlay) {
    if (overlay->game->slate == overlay->slate)
        overlay->game->slate = NULL;
    slate_destroy(overlay->slate);
    overlay->slate = NULL;
    overlay->view.paused = false;
}

void overlay_destroy(Overlay *overlay) {
    if (overlay->slate)
        hide(overlay);
    free(overlay);
}

static int control_of(OverlayKey key) {
    return KEY_F1 + KEY_NUMBERS[key] - 1;
}

static bool needs_shift(const Overlay *overlay, OverlayKey key) {
    return !overlay->game->replay && input_uses(overlay->game->input, control_of(key));
}

static void act(Overlay *overlay, OverlayKey key) {
    View *view = &overlay->view;
    switch (key) {
    case OVERLAY_PAGE:
        view->page = (view->page + 1) % PAGE_COUNT;
        view->chosen = 0;
        break;
    case OVERLAY_BOUNDS: view->bounds = !view->bounds; break;
    case OVERLAY_SHAPES: view->shapes = !view->shapes; break;
    case OVERLAY_NEXT: view->chosen++; break;
    case OVERLAY_PAUSE:
        view->paused = !view->paused;
        overlay->steps = 0;
        break;
    case OVERLAY_STEP:
        overlay->steps = view->paused ? overlay->steps + 1 : 0;
        view->paused = true;
        break;
    default:
        if (overlay->slate)
            hide(overlay);
        else
            overlay->slate = slate_create(overlay->game->atlas);
    }
}

static bool take_key(Overlay *overlay, OverlayKey key, const Event *event) {
    if (event->type == EVENT_CONTROL && event->value) {
        overlay->taken[key] =
            (overlay->slate || key == OVERLAY_HIDE) &&
            (overlay->left_shift || overlay->right_shift || !needs_shift(overlay, key));
        if (overlay->taken[key])
            act(overlay, key);
    } else if (event->type == EVENT_REPEAT && overlay->taken[key] && key == OVERLAY_STEP &&
               overlay->view.paused) {
        overlay->steps = MAX(overlay->steps, 1); // a slow game stops when the key is let go
    }
    return overlay->taken[key];
}

bool overlay_take_event(Overlay *overlay, const Event *event) {
    if (!overlay->is_offered || (event->type != EVENT_CONTROL && event->type != EVENT_REPEAT))
        return false;
    if (event->type == EVENT_CONTROL && event->control == KEY_LEFT_SHIFT)
        overlay->left_shift = event->value;
    if (event->type == EVENT_CONTROL && event->control == KEY_RIGHT_SHIFT)
        overlay->right_shift = event->value;
    for (OverlayKey key = 0; key < OVERLAY_KEYS; key++)
        if (event->control == control_of(key))
            return take_key(overlay, key, event);
    return false;
}

void overlay_step_aside(Overlay *overlay) {
    overlay->game->slate = NULL;
    overlay->left_shift = overlay->right_shift = false;
    overlay->steps = 0;
}

bool overlay_is_paused(const Overlay *overlay) {
    return overlay->view.paused;
}

bool overlay_take_step(Overlay *overlay) {
    bool steps = overlay->steps > 0;
    overlay->steps -= steps;
    return steps;
}

void overlay_draw(Overlay *overlay, Rect viewport, double between) {
    if (overlay->is_offered && !overlay->told_of_shift && needs_shift(overlay, OVERLAY_HIDE)) {
        report("Shift+F3 shows the overlay while the game uses F3");
        overlay->told_of_shift = true;
    }
    if (!overlay->slate)
        return;
    for (OverlayKey key = 0; key < OVERLAY_KEYS; key++)
        overlay->view.keys[key] = (KeyHint){KEY_NUMBERS[key], needs_shift(overlay, key)};
    Size window = window_size_px(overlay->game->window);
    Panel panel = {.game = overlay->game,
                   .view = &overlay->view,
                   .slate = overlay->slate,
                   .window = window,
                   .viewport = viewport,
                   .between = between,
                   .scale = slate_scale_to_fit(window, ROOM)};
    slate_begin(overlay->slate, window, panel.scale);
    panel_draw(&panel);
    overlay->game->slate = overlay->slate;
}

// Also while hidden, so that a stutter can be looked at after it has been felt.
void overlay_note_frame(Overlay *overlay, double frame_seconds) {
    View *view = &overlay->view;
    float *ms = view->history_ms[view->history_count++ % HISTORY_FRAMES];
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        ms[phase] =
            (float)(phase == PHASE_FRAME ? frame_seconds : overlay->game->seconds[phase]) * 1000;
}
