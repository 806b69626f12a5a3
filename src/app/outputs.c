#include "app/outputs.h"

#include <inttypes.h>

#include "app/recovery.h"
#include "asset/image/image.h"
#include "asset/json.h"
#include "platform/disk.h"

bool outputs_write_screenshot(Game *game, const char *path, Error *error) {
    game->viewport = viewport_offscreen(game->config.size);
    bool is_built = game->pass && !game->window; // at this very size
    if (!is_built && !game_build_frame(game, 1, error))
        return false;
    Pixels picture = pixels_create(game->config.size.width, game->config.size.height);
    Text file = {0};
    bool ok = recovery_render(game, game->pass, &picture, error);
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

bool outputs_write_stats(const Game *game, const char *path, Error *error) {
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
