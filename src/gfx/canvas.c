#include "gfx/canvas.h"

#include "gfx/image/image_store.h"

static File *file_of(const Images *images, ImageId id) {
    return &images->files.items[images->table.items[id].file];
}

ImageId canvas_create(Images *images, Size size, uint16_t flags) {
    RenderTarget *target = target_create(images->targets, size);
    ImageId id = store_adopt(images, target_image(target), flags);
    File *file = file_of(images, id);
    file->target = target;
    file->identity = images_in_frame(images) ? 0 : ++images->last_canvas;
    images_set_mipmaps(images, id, false);
    return id;
}

RenderTarget *canvas_target(const Images *images, ImageId id) {
    return file_of(images, id)->target;
}

void canvas_set_pixel(Images *images, ImageId id, int x, int y, uint32_t color) {
    File *file = file_of(images, id);
    Pixels texels = target_texels_to_write(file->target);
    pixels_row(&texels, y)[x] = color;
    atlas_changed(images->atlas, file->pixels, (Rect){x, y, 1, 1});
}

void canvas_write(Images *images, ImageId id, Rect rect, const uint8_t *rgba) {
    File *file = file_of(images, id);
    Pixels texels = target_texels_to_write(file->target);
    for (int y = 0; y < rect.height; y++) {
        uint32_t *row = pixels_row(&texels, rect.y + y) + rect.x;
        for (int x = 0; x < rect.width; x++, rgba += 4)
            row[x] = color_premultiply((uint32_t)rgba[0] << 16 | rgba[1] << 8 | rgba[2], rgba[3]);
    }
    atlas_changed(images->atlas, file->pixels, rect);
}

uint32_t canvas_pixel(Images *images, ImageId id, int x, int y) {
    const Image *image = &images->table.items[id];
    File *file = file_of(images, id);
    Affine to_texels;
    affine_invert(&image->from_texels, &to_texels);
    Point at = affine_apply(&to_texels, (Point){x + 0.5, y + 0.5});
    Rect rect = image->region.rect;
    if (!(at.x >= 0 && at.x < rect.width && at.y >= 0 && at.y < rect.height))
        return 0; // trimmed away
    x = rect.x + (int)at.x, y = rect.y + (int)at.y;
    if (file->target)
        return target_pixel(file->target, x, y);
    Pixels texels = atlas_texels(images->atlas, file->pixels);
    return pixels_row(&texels, y)[x];
}
