#include "scene/images.h"

#include <string.h>

#include "base/map.h"
#include "base/path.h"

// Outlives its pixels, so that its rank does not depend on when garbage is collected.
typedef struct File {
    char *path; // NULL for pixels that came from elsewhere
    ImageDecoding decoding;
    const AtlasImage *pixels;
    uint32_t image_count;
    uint32_t rank; // 0 before its first use
} File;

struct Images {
    Atlas *atlas;
    FileReader *read;
    ARRAY(File) files;
    Map file_of_hash; // index + 1; a path whose hash is taken tries the next number
    uint32_t last_rank;
    ARRAY(Image) table;
    ARRAY(ImageId) unused;
    ARRAY(uint32_t) unused_files; // those with no path
    Image white;
};

Images *images_create(Atlas *atlas, FileReader *read) {
    Images *images = memory_zeroed(1, sizeof *images);
    images->atlas = atlas;
    images->read = read;
    *array_push(&images->table) = (Image){.pivot = {0.5, 0.5}};
    ImageId white = images_create_from(images, &(Pixels){&(uint32_t){UINT32_MAX}, 1, 1, 1}, 0);
    images->white = images->table.items[white];
    return images;
}

void images_destroy(Images *images) {
    for (size_t i = 0; i < images->files.count; i++)
        free(images->files.items[i].path);
    array_free(&images->files);
    map_free(&images->file_of_hash);
    array_free(&images->table);
    array_free(&images->unused);
    array_free(&images->unused_files);
    free(images);
}

static bool is_file(const File *file, const char *path, ImageDecoding decoding) {
    return strcmp(file->path, path) == 0 && file->decoding.straight == decoding.straight &&
           file->decoding.keyed == decoding.keyed && file->decoding.key == decoding.key;
}

static uint32_t find_file(Images *images, const char *path, ImageDecoding decoding) {
    uint64_t hash = bytes_hash(path, strlen(path));
    for (uint32_t found; (found = map_get(&images->file_of_hash, hash)); hash++)
        if (is_file(&images->files.items[found - 1], path, decoding))
            return found - 1;
    *array_push(&images->files) = (File){.path = memory_copy_string(path), .decoding = decoding};
    map_set(&images->file_of_hash, hash, (uint32_t)images->files.count);
    return (uint32_t)images->files.count - 1;
}

static bool load_pixels(Images *images, File *file, Error *error) {
    Text contents = {0};
    Pixels pixels = {0};
    if (images->read(file->path, &contents, error)) {
        if (image_decode_as(&contents, IMAGE_MAX_SIZE, file->decoding, &pixels, error))
            file->pixels = atlas_add(images->atlas, &pixels);
        else
            error_prefix(error, "%s", file->path);
    }
    pixels_destroy(&pixels);
    array_free(&contents);
    return file->pixels;
}

static ImageId add_image(Images *images, Image image) {
    image.size = (Size){image.region.rect.width, image.region.rect.height};
    image.from_texels = AFFINE_IDENTITY;
    image.pivot = (Point){0.5, 0.5};
    image.holders = 1;
    images->files.items[image.file].image_count++;
    if (images->unused.count == 0) {
        *array_push(&images->table) = image;
        return (ImageId)images->table.count - 1;
    }
    ImageId id = images->unused.items[--images->unused.count];
    images->table.items[id] = image;
    return id;
}

static ImageId add_whole(Images *images, uint32_t index, uint16_t flags) {
    const File *file = &images->files.items[index];
    Rect rect = {0, 0, file->pixels->rect.width, file->pixels->rect.height};
    Region whole = {.image = file->pixels, .rect = rect, .flags = flags};
    return add_image(images, (Image){.region = whole, .file = index, .rank = file->rank});
}

ImageId images_load(Images *images, const char *path, uint16_t flags, Error *error) {
    return images_load_as(images, path, flags, (ImageDecoding){0}, error);
}

ImageId images_load_as(Images *images, const char *path, uint16_t flags, ImageDecoding decoding,
                       Error *error) {
    Path clean;
    if (!path_clean(path, &clean, error))
        return 0;
    uint32_t index = find_file(images, clean.string, decoding);
    File *file = &images->files.items[index];
    if (!file->pixels && !load_pixels(images, file, error))
        return 0;
    if (!file->rank)
        file->rank = ++images->last_rank;
    return add_whole(images, index, flags);
}

// These have no rank, since glyphs and the like are made in an order that depends on the frames.
ImageId images_create_from(Images *images, const Pixels *pixels, uint16_t flags) {
    uint32_t index = (uint32_t)images->files.count;
    if (images->unused_files.count)
        index = images->unused_files.items[--images->unused_files.count];
    else
        array_resize(&images->files, index + 1);
    images->files.items[index] = (File){.pixels = atlas_add(images->atlas, pixels)};
    return add_whole(images, index, flags);
}

void images_set_distance_range(Images *images, ImageId id, float range) {
    Region *region = &images->table.items[id].region;
    region->flags |= SPRITE_DISTANCE | SPRITE_LINEAR;
    region->distance_range = range;
}

const Image *images_white(Images *images) {
    return &images->white;
}

ImageId images_cut(Images *images, ImageId whole, Rect rect) {
    Image part = images->table.items[whole];
    rect.x += part.region.rect.x;
    rect.y += part.region.rect.y;
    part.region.rect = rect;
    return add_image(images, part);
}

void images_hold(Images *images, ImageId id) {
    images->table.items[id].holders += id != 0;
}

void images_release(Images *images, ImageId id) {
    Image *image = &images->table.items[id];
    if (!id || --image->holders)
        return;
    *array_push(&images->unused) = id;
    File *file = &images->files.items[image->file];
    if (--file->image_count == 0) {
        atlas_remove(images->atlas, file->pixels);
        file->pixels = NULL;
        if (!file->path)
            *array_push(&images->unused_files) = image->file;
    }
}

const Image *images_table(const Images *images) {
    return images->table.items;
}

Image *images_edit(Images *images, ImageId id) {
    return &images->table.items[id];
}

void images_restart(Images *images) {
    for (size_t i = 0; i < images->files.count; i++)
        images->files.items[i].rank = 0;
    images->last_rank = 0;
}
