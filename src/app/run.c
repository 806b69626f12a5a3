// `moth run`: sets a game up from the options, and writes what they ask for when it ends.
#include <inttypes.h>
#include <string.h>

#include "app/backends.h"
#include "app/commands.h"
#include "app/icon.h"
#include "app/loop.h"
#include "app/mishap.h"
#include "app/recovery.h"
#include "app/watch.h"
#include "asset/image/image.h"
#include "asset/json.h"
#include "platform/clock.h"
#include "platform/disk.h"
#include "platform/files.h"

static bool set_opening(Game *game, const Options *options, Error *error) {
    game->repeatable = options->seeded || options->record || options->replay;
    if (options->replay) {
        Text file = {0};
        bool ok = disk_read(options->replay, &file, error) &&
                  game_load_replay(game, options->replay, &file, error);
        array_free(&file);
        return ok;
    }
    Opening *opening = &game->opening;
    opening->seed = options->seeded ? options->seed : clock_seed();
    opening->calendar = options->seeded ? FIXED_CALENDAR : clock_calendar();
    opening->saves = saves_open(game->config.id);
    for (char **argument = options->arguments; *argument; argument++)
        strings_add(&opening->arguments, *argument);
    return true;
}

static bool open_output(Game *game, const Options *options, Error *error) {
    if (!options->headless && !display_open(error)) {
        Error cause = *error;
        return error_set(error, "%s; to run without one, add --headless", cause.message);
    }
    WindowOptions window = {game->config.title, game->config.size, game->config.pixel_art, false};
    game->may_fall_back = strcmp(options->backend, "auto") == 0;
    game->backend =
        backends_open(options->backend, options->headless ? NULL : &window, &game->window, error);
    return game->backend;
}

static bool write_screenshot(Game *game, const char *path, Error *error) {
    // A headless run has just built this very frame.
    if ((game->window || !game->frame) && !game_build_frame(game, game->config.size, 1, error))
        return false;
    Pixels picture = pixels_create(game->config.size.width, game->config.size.height);
    Text file = {0};
    bool ok = recovery_render(game, game->frame, NULL, &picture, error);
    if (ok)
        image_encode_png(&picture, &file);
    ok = ok && disk_write(path, file.items, file.count, error);
    array_free(&file);
    pixels_destroy(&picture);
    return ok;
}

static void append_times(Text *text, const char *name, Stats stats) {
    text_format(
        text, ",\n  \"%s\": {\"script\": %.4g, \"queue\": %.4g, \"render\": %.4g, \"frame\": %.4g}",
        name, stats.script_ms, stats.queue_ms, stats.render_ms, stats.frame_ms);
}

static bool write_stats(const Game *game, const char *path, Error *error) {
    Stats stats = game_stats(game, 0.5);
    Text text = {0};
    text_format(&text, "{\n  \"backend\": \"%s\",\n  \"device\": ", stats.backend);
    json_write_string(&text, stats.device, strlen(stats.device));
    text_format(&text,
                ",\n  \"frames\": %" PRId64 ",\n  \"ticks\": %" PRId64 ",\n  \"sprites\": %" PRId64
                ",\n  \"draw_calls\": %" PRId64,
                stats.frames, stats.ticks, stats.sprites, stats.draw_calls);
    text_format(&text, ",\n  \"atlas_pages\": %d", atlas_pages_held(game->atlas));
    append_times(&text, "ms", stats);
    append_times(&text, "ms_99th", game_stats(game, 0.99));
    text_format(&text, "\n}\n");
    bool ok = disk_write(path, text.items, text.count, error);
    array_free(&text);
    return ok;
}

// A replay that stops early has shown nothing about the rest, and must not replace its file.
static bool check_replay_end(const Game *game, const Options *options, Error *error) {
    int64_t last = replay_last_checked_tick(game->replay), ticks = game->stats.ticks;
    if (ticks > last)
        report("%s has no end, so it was played as far as it goes", options->replay);
    return ticks >= last || game->stats.frames == options->frames ||
           (game->recorder && game_is_over(game, &(int){0})) ||
           error_set(error,
                     "%s: the run ended at tick %" PRId64 ", and the recording goes on to %" PRId64,
                     options->replay, ticks, last);
}

// moth.quitting runs whether or not the files can be written, since a game saves there.
static bool finish(Game *game, const Options *options, Error *error) {
    Error unwritten;
    bool written =
        (!options->stats || write_stats(game, options->stats, &unwritten)) &&
        (!options->screenshot || write_screenshot(game, options->screenshot, &unwritten)) &&
        (!game->replay || check_replay_end(game, options, &unwritten)) &&
        game_stop_recording(game, true, &unwritten);
    if (!script_finish(game->script, error))
        return false;
    return written || error_set(error, "%s", unwritten.message);
}

// The failure that interrupted the game stays the last word.
static void finish_early(Game *game) {
    Error later;
    game_stop_recording(game, !game->replay, &later);
    if (!script_finish(game->script, &later))
        report("%s", later.message);
}

// Returns whether the game is to go on. Empties an error that it has reported.
static bool wait_for_fix(Game *game, const Options *options, Error *error) {
    if (game->interrupted || !mishap_is_attended(options))
        return false;
    game_stop_recording(game, false, &(Error){""});
    bool goes_on = mishap_wait(game, error);
    *error = (Error){""};
    // Until a tick has gone well, the fix is as likely to be in moth.load, and nothing is lost.
    if (goes_on && (!game->script || game->stats.ticks <= 1))
        game->watch->restart = true;
    return goes_on;
}

static bool start(Game *game, Error *error) {
    if (game->config_fault) {
        *error = *game->config_fault;
        return false;
    }
    return icon_show(&game->config, game->window, error) && game_start(game, error);
}

static bool play_to_end(Game *game, Overlay *overlay, const Options *options, Error *error) {
    for (bool ok = start(game, error);;) {
        ok = ok && (options->headless ? loop_headless(game, options, error)
                                      : loop_in_window(game, overlay, options, error));
        if (ok ? !(game->watch && game->watch->restart) : !wait_for_fix(game, options, error))
            return ok;
        ok = game->watch->restart ? watch_reset(game, error) && start(game, error)
                                  : watch_resume(game, error);
    }
}

static bool play(Game *game, const Options *options, Error *error) {
    if (options->record && !game->config_fault &&
        !(game->recorder =
              recorder_create(options->record, &game->opening, options->replay, error)))
        return false;
    if (options->profile &&
        !(game->profile = profile_create(options->profile, game->config.title, error)))
        return false;
    game->trusted = options->trust;
    game->timing_draws = options->stats;
    if (mishap_is_attended(options))
        mishap_catch_halts(game, options);
    Overlay *overlay = overlay_create(game);
    bool played = play_to_end(game, overlay, options, error);
    overlay_destroy(overlay);
    mishap_catch_halts(NULL, NULL);
    if (played)
        return finish(game, options, error);
    if (game->interrupted)
        finish_early(game);
    return false;
}

// Returns the exit status, and leaves in `error` what is still to be reported.
static int run_game(Game *game, const Options *options, Error *error) {
    if (!set_opening(game, options, error))
        return EXIT_FAILED;
    if (!open_output(game, options, error)) {
        if (!game->config_fault)
            return EXIT_USAGE;
        *error = *game->config_fault;
        return EXIT_FAILED;
    }
    int status = EXIT_FAILED;
    if (play(game, options, error)) {
        game_is_over(game, &status);
        *error = (Error){""};
    }
    return status;
}

int run_command(const Options *options, const Error *unopened) {
    if (options->watch && !disk_is_folder(files_root())) {
        report("--watch needs a game's folder, and this game is packed");
        return EXIT_USAGE;
    }
    Watch *watch = options->watch ? watch_create() : NULL;
    Error error = unopened ? *unopened : (Error){""};
    int status = EXIT_FAILED;
    Game *game = unopened ? NULL : game_create(&error);
    Error config_fault = error;
    if (!game && mishap_is_attended(options)) {
        game = game_create_plain(); // to show the error in
        game->config_fault = &config_fault;
    }
    if (game) {
        game->watch = watch;
        status = run_game(game, options, &error);
    }
    if (error.message[0])
        report("%s", error.message);
    Profile *profile = game ? game->profile : NULL;
    if (game)
        game_destroy(game); // whose finalizers may still add to the profile
    if (profile && !profile_close(profile, &error)) {
        report("%s", error.message);
        status = EXIT_FAILED;
    }
    watch_destroy(watch);
    if (!options->headless)
        display_close();
    return status;
}
