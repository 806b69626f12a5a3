#include "app/loop.h"

#include "app/letterbox.h"
#include "app/pacer.h"
#include "app/recovery.h"
#include "app/watch.h"
#include "platform/clock.h"

// Without vsync, frames still leave the processor some rest.
#define MOST_FRAMES_A_SECOND 1000.0
// A backend that waits for the display sets the pace itself. This only guards against a driver
// that does not really wait, and must stay out of the way of one that does.
#define VSYNC_HEADROOM 1.05

typedef struct Loop {
    Game *game;
    Letterbox letterbox;
    Overlay *overlay;
    bool closed;
} Loop;

static bool has_ended(const Game *game, const Options *options) {
    return (game->watch && game->watch->restart) || game->stats.frames == options->frames ||
           game_is_over(game, &(int){0});
}

bool loop_headless(Game *game, const Options *options, Error *error) {
    bool ok;
    while ((ok = watch_step(game, error)) && !has_ended(game, options)) {
        double start = clock_seconds();
        const Frame *frame =
            game_tick(game, error) ? game_build_frame(game, game->config.size, 1, error) : NULL;
        if (!frame || !recovery_render(game, frame, NULL, NULL, error) ||
            !game_end_frame(game, clock_seconds() - start, error))
            return false;
    }
    return ok;
}

static void fit_to_window(Loop *loop) {
    const Config *config = &loop->game->config;
    loop->letterbox =
        letterbox_fit(config->size, config->pixel_art, window_size_px(loop->game->window));
}

static void on_event(void *context, const Event *event) {
    Loop *loop = context;
    Game *game = loop->game;
    Event logical = *event;
    if (event->type == EVENT_MOUSE) {
        fit_to_window(loop); // it may have been resized since the last frame
        logical.point = letterbox_to_logical(game->config.size, loop->letterbox.viewport,
                                             window_size_px(game->window),
                                             window_size_points(game->window), event->point);
    }
    if (event->type == EVENT_QUIT)
        loop->closed = true;
    else if (!watch_take_event(game, event) && !overlay_take_event(loop->overlay, event) &&
             !game->replay)
        input_push(game->input, &logical);
}

static double frame_rate(const Game *game, const Options *options) {
    if (options->fps)
        return options->fps;
    if (!window_vsync(game->window) && !window_is_hidden(game->window))
        return MOST_FRAMES_A_SECOND;
    return window_refresh_hz(game->window) *
           (game->backend->waits_for_display ? VSYNC_HEADROOM : 1);
}

static bool show_frame(Loop *loop, double between, Error *error) {
    Game *game = loop->game;
    if (window_is_hidden(game->window))
        return true;
    fit_to_window(loop);
    const Frame *frame = game_build_frame(game, loop->letterbox.frame, between, error);
    if (!frame)
        return false;
    overlay_draw(loop->overlay, loop->letterbox.viewport, between);
    return recovery_render(game, frame, &loop->letterbox.viewport, NULL, error);
}

static bool run_frame(Loop *loop, Pacer *pacer, Error *error) {
    Game *game = loop->game;
    while (!game_is_over(game, &(int){0}) && pacer_take_tick(pacer, clock_seconds()))
        if (!game_tick(game, error))
            return false;
    return show_frame(loop, pacer_between(pacer), error);
}

// It shows the newest tick.
static bool run_paused_frame(Loop *loop, bool steps, Error *error) {
    input_condense(loop->game->input);
    return (!steps || game_tick(loop->game, error)) && show_frame(loop, 1, error);
}

static bool end_frame(Loop *loop, bool counts, double seconds, Error *error) {
    if (!counts) {
        game_skip_frame(loop->game);
        return true;
    }
    overlay_note_frame(loop->overlay, seconds);
    return game_end_frame(loop->game, seconds, error);
}

// What a backend counts may depend on all that it draws, so the last frame goes without the
// overlay.
static bool drop_overlay(Loop *loop, bool ok, Error *error) {
    Game *game = loop->game;
    bool was_drawn = game->slate && game->frame;
    overlay_step_aside(loop->overlay);
    return ok && (!was_drawn ||
                  recovery_render(game, game->frame, &loop->letterbox.viewport, NULL, error));
}

bool loop_in_window(Game *game, Overlay *overlay, const Options *options, Error *error) {
    Loop loop = {.game = game, .overlay = overlay};
    fit_to_window(&loop);
    Events *events = events_create();
    double start = clock_seconds(), due = start;
    Pacer pacer = pacer_start(game->config.tick_rate, start);
    bool ok;
    while ((ok = watch_step(game, error)) && !has_ended(game, options)) {
        events_set_text_input(events, !game->replay && input_reads_text(game->input));
        events_poll(events, on_event, &loop);
        if (loop.closed)
            break;
        bool paused = overlay_is_paused(loop.overlay);
        bool steps = paused && overlay_take_step(loop.overlay);
        pacer_begin_frame(&pacer, start);
        if (!(ok =
                  paused ? run_paused_frame(&loop, steps, error) : run_frame(&loop, &pacer, error)))
            break;

        double now = clock_seconds();
        due = MAX(due + 1 / frame_rate(game, options), now);
        bool is_last = game->stats.frames + 1 == options->frames && !paused;
        if (!is_last)
            clock_sleep(due - now);
        now = clock_seconds();
        if (!(ok = end_frame(&loop, !paused || steps, now - start, error)))
            break;
        if (paused)
            pacer = pacer_start(game->config.tick_rate, now);
        start = now;
    }
    events_destroy(events);
    return drop_overlay(&loop, ok, error);
}
