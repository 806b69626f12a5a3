#include "app/recovery.h"

#include <string.h>

#include "app/backends.h"
#include "render/vulkan/gpu.h"

static void drop_backend(Game *game) {
    game->stats.backend = game->backend->name;
    game->stats.device = "none";
    game->backend->destroy(game->backend);
    game->backend = NULL;
    atlas_forget_backend(game->atlas);
}

// `error` holds the failure, and is replaced if there is no way on.
static bool replace_backend(Game *game, Error *error) {
    if (strcmp(game->backend->name, "vulkan") != 0 || gpu_failed_validation(error))
        return false;
    drop_backend(game);
    if (!game->rebuilt_vulkan) {
        game->rebuilt_vulkan = true;
        report("%s; starting Vulkan again", error->message);
        game->backend = backends_reopen_vulkan(game->may_fall_back, game->window, error);
        if (game->backend || gpu_failed_validation(error))
            return game->backend;
    }
    if (!game->may_fall_back)
        return error_prefix(error, "Vulkan has failed twice (try --backend software)");
    report("carrying on with the software backend: %s", error->message);
    game->backend = backends_reopen_software(game->window, error);
    return game->backend;
}

bool recovery_render(Game *game, const Pass *pass, const Pixels *picture, Error *error) {
    do {
        if (game_render(game, pass, game->window && !picture, error) &&
            (!picture || game->backend->read(game->backend, picture, error)))
            return true;
    } while (replace_backend(game, error));
    game->interrupted = true;
    return false;
}
