// The images that a game shows: files cached by path, and regions of them. An image lives while
// a script or an object holds it, and a file stays in the atlas while it has an image.
#pragma once

#include "base/text.h"
#include "draw/quad.h"

typedef uint32_t ImageId; // 0 is no image

typedef struct Image {
    Region region;
    Size size;          // as the game sees it: before any trimming, and the right way up
    Affine from_texels; // from the region to that picture
    Point pivot;        // as a fraction of `size`
    uint32_t file;
    uint32_t rank; // counts files in the order of their first use
    uint32_t holders;
} Image;

typedef struct Images Images;
typedef bool FileReader(const char *path, Text *contents, Error *error);

Images *images_create(Atlas *atlas, FileReader *read);
void images_destroy(Images *images);

// Both give an image that the caller holds once. `flags` are SPRITE_LINEAR and SPRITE_REPEAT.
ImageId images_load(Images *images, const char *path, uint16_t flags, Error *error);
// `rect` lies within the region of `whole`.
ImageId images_cut(Images *images, ImageId whole, Rect rect);

// Both accept 0.
void images_hold(Images *images, ImageId id);
void images_release(Images *images, ImageId id);

// Indexed by id; moves when an image is added.
const Image *images_table(const Images *images);
// Forgets the order in which files were first used, for a game that starts again.
void images_restart(Images *images);
