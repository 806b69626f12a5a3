// What Moth asks of a renderer. It is called per frame or per texture, never per sprite.
#pragma once

#include "base/error.h"
#include "render/frame.h"

enum {
    PAGE_SIZE_PX = 2048,
    TEXTURE_MAX_PAGES = 16,
    IMAGE_MAX_SIZE = 16384,
    GUTTER_PX = 1,
    TEXTURE_SLACK_PX = 16,
    TEXTURE_PASS_MAX_SIZE = 4096, // along either side, which every Vulkan device can draw
};

// Either the atlas (a column of up to TEXTURE_MAX_PAGES square pages, which grows downward), or
// one image that is too large for a page. Every image has a gutter, so the texel beyond a region's
// edge exists. TEXTURE_SLACK_PX words before and after each row may be read too, by wide loads;
// like the texels that no image uses, they hold anything.
typedef struct Texture {
    uint32_t id; // small, and used again after drop_texture
    Pixels pixels;
} Texture;

typedef struct Backend Backend;
struct Backend {
    const char *name;
    const char *device;
    bool waits_for_display;   // `present` keeps pace with the display when vsync is on
    bool draws_into_textures; // otherwise a frame has only the screen's pass
    size_t extra_draw_calls;  // for the screen's pass of the last frame, beyond one for each batch

    // Says that `changed` has new texels. It introduces a texture too, and follows its growth,
    // which keeps the old texels. `texture` stays valid until it is dropped; its `pixels.data`
    // moves as it grows.
    bool (*write_texture)(Backend *backend, const Texture *texture, Rect changed, Error *error);
    void (*drop_texture)(Backend *backend, uint32_t id);

    // Draws off-screen, and returns when the pixels are finished.
    bool (*render)(Backend *backend, const Frame *frame, Error *error);
    // Copies the picture of the last `render` into `picture`, which has its size.
    bool (*read)(Backend *backend, const Pixels *picture, Error *error);
    // Draws into `viewport` of the window, with black around it. A viewport of another size than
    // the frame scales it to the nearest pixel. A window that cannot be drawn to just now is no
    // error.
    bool (*present)(Backend *backend, const Frame *frame, Rect viewport, Error *error);

    void (*destroy)(Backend *backend);
};
