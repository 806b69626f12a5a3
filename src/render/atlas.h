// Owns the pixels of every image, packed into textures, and tells a backend what has changed.
#pragma once

#include "render/backend.h"

typedef struct Atlas Atlas;

enum { ATLAS_MAX_MIB = 2048 }; // of all textures; past it the process halts

// Belongs to the atlas. Its place may change in atlas_tidy.
typedef struct AtlasImage {
    uint32_t texture;
    Rect rect; // without the gutter
} AtlasImage;

Atlas *atlas_create(void);
void atlas_destroy(Atlas *atlas);

// Copies `pixels`, whose sides are from 1 to IMAGE_MAX_SIZE.
const AtlasImage *atlas_add(Atlas *atlas, const Pixels *pixels);
// The same with texels that hold anything, for the caller to write through atlas_texels.
const AtlasImage *atlas_reserve(Atlas *atlas, Size size);
// The same in a texture of its own, for Moth's own pictures. It moves no other image, and is left
// out of the version, the bytes and the counts of pages.
const AtlasImage *atlas_reserve_apart(Atlas *atlas, Size size);
// Follows a write to `changed`, which lies within the image.
void atlas_changed(Atlas *atlas, const AtlasImage *image, Rect changed);
// Two images of one size change places, and so texels.
void atlas_swap(const AtlasImage *a, const AtlasImage *b);
// The texels stay until atlas_tidy, since a queued sprite may still show them.
void atlas_remove(Atlas *atlas, const AtlasImage *image);
// Reclaims the room of removed images. Call it between frames.
void atlas_tidy(Atlas *atlas);
// Whether that would move or free any texels.
bool atlas_is_untidy(const Atlas *atlas);

// Sends what has changed since the last call. An atlas serves one backend.
bool atlas_flush(Atlas *atlas, Backend *backend, Error *error);
// The backend is gone, so the next one is sent everything. That includes removed images that are
// not yet tidied away, which the frame in hand may show.
void atlas_forget_backend(Atlas *atlas);
// Grows whenever a texel changes.
uint64_t atlas_version(const Atlas *atlas);

const Texture *atlas_texture(const Atlas *atlas, uint32_t id);
// They move when the atlas is next added to or tidied.
Pixels atlas_texels(const Atlas *atlas, const AtlasImage *image);
// Of all textures, with the room that atlas_tidy has yet to reclaim.
size_t atlas_bytes(const Atlas *atlas);
// Pages that take memory, empty ones too.
int atlas_pages_held(const Atlas *atlas);

// One of those pages, until the atlas next changes.
typedef struct AtlasPage {
    const struct Page *page;
    AtlasImage place;
    Rect used;   // around all that was packed into it
    bool shared; // it is not one image's own
    size_t image_count, filled_px;
} AtlasPage;

// False past the last.
bool atlas_page(const Atlas *atlas, size_t index, AtlasPage *about);
// NULL for an image whose texels have never been written.
const AtlasImage *atlas_page_image(const AtlasPage *about, size_t index);
