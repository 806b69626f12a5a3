#include "asset/config.h"

#include "fuzz.h"
#include "input/controls.h"

static bool is_control(const char *name, Error *error) {
    ControlSet set;
    return controls_find(name, &set, error);
}

void fuzz(const Text *file) {
    Config config = {0};
    Error error = {""};
    if (config_parse(&config, file, is_control, &error)) {
        REQUIRE(config.title && config.size.width > 0 && config.size.height > 0);
        REQUIRE(config.tick_rate > 0 && isfinite(config.tick_rate));
        REQUIRE(!config.id || !strpbrk(config.id, "/\\"));
    } else {
        REQUIRE(strstr(error.message, "game.json"));
    }
    config_destroy(&config);
}
