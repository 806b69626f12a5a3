#include "gfx/image/reload.h"

#include "gfx/image/image_store.h"

// The atlas image never shrinks, so that every region still lies within it.
static void replace_pixels(Images *images, File *file, const Pixels *pixels) {
    Pixels padded = pixels_create(MAX(pixels->width, file->pixels->rect.width),
                                  MAX(pixels->height, file->pixels->rect.height));
    Pixels corner = pixels_view(&padded, (Rect){0, 0, pixels->width, pixels->height});
    pixels_copy(&corner, pixels);
    mipmaps_drop(images, file);
    atlas_remove(images->atlas, file->pixels);
    file->pixels = atlas_add(images->atlas, &padded);
    file->size = (Size){pixels->width, pixels->height};
    pixels_destroy(&padded);
}

static void update_images(Images *images, uint32_t index) {
    const File *file = &images->files.items[index];
    for (size_t i = 0; i < images->table.count; i++) {
        Image *image = &images->table.items[i];
        if (!image->holders || image->file != index)
            continue;
        image->region.image = file->pixels;
        if (image->is_whole) {
            image->size = file->size;
            image->region.rect = (Rect){0, 0, file->size.width, file->size.height};
        }
    }
    images->version++;
}

ImageReload images_reload(Images *images, const char *path, Error *error) {
    ImageReload outcome = RELOAD_UNUSED;
    for (uint32_t i = 0; i < images->files.count; i++) { // one for each way of decoding it
        File *file = &images->files.items[i];
        if (!file->pixels || !file->path || strcmp(file->path, path) != 0)
            continue;
        Pixels pixels = {0};
        if (!store_decode(images, file, &pixels, error))
            return RELOAD_FAILED;
        bool resized = !same_size((Size){pixels.width, pixels.height}, file->size);
        outcome = resized ? RELOAD_RESIZED : RELOAD_DONE;
        replace_pixels(images, file, &pixels);
        update_images(images, i);
        pixels_destroy(&pixels);
    }
    return outcome;
}
