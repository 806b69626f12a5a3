#include "gfx/image/canvas.h"

#include "gfx/image/image_store.h"

static File *file_of(const Images *images, ImageId id) {
    return &images->files.items[images->table.items[id].file];
}

static Rect whole_of(const File *file) {
    return (Rect){0, 0, file->pixels->rect.width, file->pixels->rect.height};
}

void canvas_set_rasteriser(Images *images, Rasteriser rasteriser) {
    images->rasteriser = rasteriser;
}

ImageId canvas_create(Images *images, Size size, uint16_t flags) {
    ImageId id = store_adopt(images, atlas_reserve(images->atlas, size), flags);
    File *file = file_of(images, id);
    file->is_canvas = file->canvas.cleared = true;
    file->identity = images_in_frame(images) ? 0 : ++images->last_canvas;
    images_set_mipmaps(images, id, false);
    return id;
}

static bool is_open(const Images *images, uint64_t pass) {
    for (int i = 0; i < images->pass_count; i++)
        if (images->passes[i].serial == pass)
            return true;
    return false;
}

// Leaves the present texels to the sprites that show them, and moves the canvas to the spare.
static void step_aside(Images *images, File *file) {
    Canvas *canvas = &file->canvas;
    if (canvas->spare && is_open(images, canvas->spare_shown_in)) {
        atlas_remove(images->atlas, canvas->spare);
        canvas->spare = NULL;
    }
    Rect whole = whole_of(file);
    if (!canvas->spare)
        canvas->spare = atlas_reserve(images->atlas, (Size){whole.width, whole.height});
    atlas_swap(file->pixels, canvas->spare);
    canvas->spare_shown_in = canvas->shown_in;
    canvas->shown_in = 0;
    if (!canvas->cleared) {
        Pixels to = atlas_texels(images->atlas, file->pixels),
               from = atlas_texels(images->atlas, canvas->spare);
        pixels_copy(&to, &from);
        atlas_changed(images->atlas, file->pixels, whole);
    }
}

static Pixels texels_to_change(Images *images, File *file) {
    if (is_open(images, file->canvas.shown_in))
        step_aside(images, file);
    mipmaps_drop(images, file);
    return atlas_texels(images->atlas, file->pixels);
}

static Rect drawn_area(const Frame *frame) {
    int left = FRAME_MAX_SIZE, top = FRAME_MAX_SIZE, right = 0, bottom = 0;
    for (size_t i = 0; i < frame->sprite_count; i++) {
        const Sprite *sprite = &frame->sprites[i];
        left = MIN(left, sprite->left);
        top = MIN(top, sprite->top);
        right = MAX(right, sprite->right);
        bottom = MAX(bottom, sprite->bottom);
    }
    return (Rect){left, top, right - left, bottom - top};
}

// A clearing waits for this, where it costs no trip through memory of its own.
static void rasterise(Images *images, File *file, Frame frame) {
    Canvas *canvas = &file->canvas;
    Pixels target = texels_to_change(images, file);
    Rect area = canvas->cleared ? whole_of(file) : drawn_area(&frame);
    frame.size = (Size){target.width, target.height};
    frame.background = canvas->color;
    images->rasteriser.draw(images->rasteriser.context, &frame, images->atlas, &target,
                            canvas->cleared ? NULL : &area);
    atlas_changed(images->atlas, file->pixels, area);
    canvas->cleared = false;
}

static void finish_clearing(Images *images, File *file) {
    if (file->canvas.cleared)
        rasterise(images, file, (Frame){0});
}

static void restart_pass(const Images *images, const Pass *pass) {
    queue_begin(pass->queue, images->table.items[pass->canvas].size, 0, pass->snap);
}

static void finish_pass(Images *images, const Pass *pass) {
    const Frame *frame = queue_end(pass->queue);
    if (frame->sprite_count)
        rasterise(images, file_of(images, pass->canvas), *frame);
}

// Rasterises what open passes have drawn into the file so far, so that things happen in order.
static void catch_up(Images *images, const File *file) {
    for (int i = 0; i < images->pass_count; i++) {
        const Pass *pass = &images->passes[i];
        if (pass->canvas && file_of(images, pass->canvas) == file) {
            finish_pass(images, pass);
            restart_pass(images, pass);
        }
    }
}

void canvas_show(Images *images, File *file) {
    finish_clearing(images, file);
    if (images->pass_count && !is_open(images, file->canvas.shown_in))
        file->canvas.shown_in = images->passes[images->pass_count - 1].serial;
}

void canvas_clear(Images *images, ImageId id, uint32_t color) {
    File *file = file_of(images, id);
    catch_up(images, file);
    file->canvas.cleared = true;
    file->canvas.color = color;
}

static Pixels texels_to_write(Images *images, File *file) {
    catch_up(images, file);
    finish_clearing(images, file);
    return texels_to_change(images, file);
}

void canvas_set_pixel(Images *images, ImageId id, int x, int y, uint32_t color) {
    File *file = file_of(images, id);
    Pixels texels = texels_to_write(images, file);
    pixels_row(&texels, y)[x] = color;
    atlas_changed(images->atlas, file->pixels, (Rect){x, y, 1, 1});
}

void canvas_write(Images *images, ImageId id, Rect rect, const uint8_t *rgba) {
    File *file = file_of(images, id);
    Pixels texels = texels_to_write(images, file);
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
    catch_up(images, file);
    if (file->canvas.cleared)
        return file->canvas.color;
    Pixels texels = atlas_texels(images->atlas, file->pixels);
    return pixels_row(&texels, rect.y + (int)at.y)[rect.x + (int)at.x];
}

Queue *canvas_begin(Images *images, ImageId id, bool snap) {
    if (images->pass_count - images_in_frame(images) == CANVAS_MAX_DEPTH)
        return NULL;
    catch_up(images, file_of(images, id));
    Pass *pass = &images->passes[images->pass_count++];
    *pass = (Pass){++images->last_pass, id, pass->queue ? pass->queue : queue_create(), snap};
    restart_pass(images, pass);
    images_hold(images, id);
    return pass->queue;
}

void canvas_end(Images *images) {
    finish_pass(images, &images->passes[images->pass_count - 1]);
    images_release(images, images->passes[--images->pass_count].canvas);
}
