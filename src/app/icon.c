#include "app/icon.h"

#include "asset/image/image.h"
#include "base/embedded.h"
#include "platform/files.h"

enum { ICON_MAX_SIDE_PX = 512 };

bool icon_show(const Config *config, Window *window, Error *error) {
    if (!config->icon && !window)
        return true;
    Text file = {0};
    const EmbeddedFile *own = embedded_find("icon.png");
    text_append(&file, own->bytes, own->size);
    Pixels picture = {0};
    bool ok = (!config->icon || files_read(config->icon, &file, error)) &&
              (image_decode_as(&file, ICON_MAX_SIDE_PX, (ImageDecoding){.straight = true}, &picture,
                               error) ||
               error_prefix(error, "%s", config->icon ? config->icon : own->name));
    if (ok && window)
        window_set_icon(window, &picture);
    pixels_destroy(&picture);
    array_free(&file);
    return ok || error_prefix(error, "game.json: icon");
}
