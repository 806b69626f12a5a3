#include "app/watch.h"

#include "platform/changes.h"
#include "platform/files.h"

enum { MOST_NAMED = 5 };

Watch *watch_create(void) {
    changes_start(files_root());
    return memory_zeroed(1, sizeof(Watch));
}

void watch_destroy(Watch *watch) {
    if (!watch)
        return;
    changes_stop();
    strings_free(&watch->pending);
    free(watch);
}

static void follow_folder(const char *folder) {
    Strings names = {0};
    Text path = {0};
    files_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        text_clear(&path);
        text_format(&path, "%s%s%s", folder, *folder ? "/" : "", names.items[i]);
        FileFacts facts;
        if (names.items[i][0] == '.' || !files_describe(path.items, &facts, &(Error){""}))
            continue;
        if (facts.kind == FILE_FOLDER)
            follow_folder(path.items);
        else
            changes_follow(path.items);
    }
    strings_free(&names);
    array_free(&path);
}

void watch_follow_all(void) {
    follow_folder("");
}

bool watch_poll(Watch *watch) {
    return changes_poll(&watch->pending);
}

static bool needs_restart(const Config *a, const Config *b) {
    return !same_size(a->size, b->size) || a->tick_rate != b->tick_rate ||
           a->pixel_art != b->pixel_art || strcmp(a->id ? a->id : "", b->id ? b->id : "") != 0;
}

static void exchange_config(Game *game, Config *config) {
    Config old = game->config;
    game->config = *config;
    *config = old;
}

static bool reload_config(Game *game, Error *error) {
    Config config = {0};
    bool ok = game_read_config(&config, error);
    if (ok && needs_restart(&config, &game->config)) {
        game->watch->restart = true;
    } else if (ok) {
        if (game->window && strcmp(config.title, game->config.title) != 0)
            window_set_title(game->window, config.title);
        exchange_config(game, &config);
        ok = game_bind_actions(game, error);
    }
    config_destroy(&config);
    return ok;
}

static void report_reloaded(const Strings *paths) {
    for (size_t i = 0; i < MIN(paths->count, MOST_NAMED); i++)
        report(files_exists(paths->items[i]) ? "reloaded %s"
                                             : "%s is gone; keeping what was loaded",
               paths->items[i]);
    if (paths->count > MOST_NAMED)
        report("reloaded %zu more files", paths->count - MOST_NAMED);
}

static bool take_in(Game *game, Error *error) {
    Watch *watch = game->watch;
    if (strings_have(&watch->pending, "game.json") && !reload_config(game, error))
        return false;
    if (watch->restart)
        return true;
    game->pass = NULL; // its images may move
    if (!script_reload(game->script, &watch->pending, error))
        return false;
    report_reloaded(&watch->pending);
    strings_free(&watch->pending);
    return true;
}

bool watch_resume(Game *game, Error *error) {
    if (!take_in(game, error))
        return false;
    if (game->watch->restart || script_read(game->script, error))
        return true;
    // The bad field that stopped the game is still there, and only a tick lets the fix set it.
    if (game_tick(game, error))
        return true;
    Error cause = *error;
    return error_set(error, "%s\nIf the cause is fixed, its value is left over: F5 starts afresh.",
                     cause.message);
}

static void reset_window(Window *window, const Config *config, bool resize) {
    window_set_title(window, config->title);
    window_set_fullscreen(window, false);
    window_set_vsync(window, true);
    window_show_cursor(window, true);
    if (resize)
        window_fit(window, config->size, config->pixel_art);
}

bool watch_reset(Game *game, Error *error) {
    strings_free(&game->watch->pending);
    game->watch->restart = false;
    if (game->script)
        script_destroy(game->script);
    game->script = NULL;
    game->pass = NULL;
    Config config = {0};
    bool ok = game_read_config(&config, error);
    if (ok) {
        if (game->window)
            reset_window(game->window, &config,
                         !same_size(config.size, game->config.size) ||
                             config.pixel_art != game->config.pixel_art);
        saves_destroy(game->opening.saves);
        exchange_config(game, &config);
        game->opening.saves = saves_open(game->config.id);
        report("starting the game afresh");
    }
    config_destroy(&config);
    return ok;
}

bool watch_step(Game *game, Error *error) {
    if (!game->watch || !watch_poll(game->watch))
        return true;
    return take_in(game, error) && (game->watch->restart || script_read(game->script, error));
}

bool watch_take_event(Game *game, const Event *event) {
    if (!game->watch || event->control != KEY_F5)
        return false;
    game->watch->restart |= event->type == EVENT_CONTROL && event->value;
    return true;
}
