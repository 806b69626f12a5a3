// Reads an image file again, under the images that show it.
#pragma once

#include "gfx/image/images.h"

typedef enum ImageReload { RELOAD_FAILED, RELOAD_UNUSED, RELOAD_DONE, RELOAD_RESIZED } ImageReload;

// An image of the whole file takes its new size. A region keeps its place, and is clear where the
// file no longer reaches. Call it between frames, with a clean path. A failure changes nothing.
ImageReload images_reload(Images *images, const char *path, Error *error);
