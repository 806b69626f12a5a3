#include "render/software/software.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "platform/screen.h"
#include "render/software/raster.h"
#include "render/software/reference.h"
#include "render/software/scale.h"

enum { MAX_THREADS = 256 };

typedef struct Choice {
    const char *name, *title;
    const Kernels *kernels; // NULL for the reference
    CpuFeature needs;
} Choice;

static const Choice choices[] = {
#if defined(__x86_64__)
    {"avx512", "AVX-512", &kernels_avx512, CPU_AVX512},
    {"avx2", "AVX2", &kernels_avx2, CPU_AVX2},
    {"sse2", "SSE2", &kernels_sse2, CPU_SSE2},
#elif defined(__aarch64__)
    {"neon", "NEON", &kernels_neon, CPU_NEON},
#endif
    {.name = "reference", .title = "reference"},
};

// Its rows start on cache lines, so that no two tiles share one.
typedef struct Buffer {
    Pixels pixels;
    void *memory;
} Buffer;

typedef struct Software {
    Backend backend; // first, so that the pointer given out is this one's
    char device[64];
    Workers *workers;
    Raster *raster;                        // NULL for the reference
    Screen *screen;                        // NULL when headless
    ARRAY(const Texture *) textures;       // by id
    ARRAY(const Texture *) atlas_textures; // those of the last frame that came with an atlas
    Buffer rendered;                       // for `read`
    Buffer unscaled;                       // for `present`

    // For software_without_hidden.
    ARRAY(atomic_bool) shown;
    ARRAY(Sprite) shown_sprites;
    ARRAY(Batch) shown_batches;
} Software;

static const Choice *usable_choice(size_t index) {
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if ((!choices[i].kernels || cpu_has(choices[i].needs)) && index-- == 0)
            return &choices[i];
    return NULL;
}

const char *software_kernels_name(size_t index) {
    const Choice *choice = usable_choice(index);
    return choice ? choice->name : NULL;
}

static const Choice *find_choice(const char *name, Error *error) {
    char names[64] = "";
    int length = 0;
    const Choice *choice;
    for (size_t i = 0; (choice = usable_choice(i)); i++) {
        if (!name || strcmp(name, choice->name) == 0)
            return choice;
        length +=
            snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", choice->name);
    }
    error_set(error, "no kernels named \"%s\" run on this processor; the choices are %s", name,
              names);
    return NULL;
}

// Sprites are drawn straight from the atlas's memory, and nothing is derived from it.
static bool write_texture(Backend *backend, const Texture *texture, Rect changed, Error *error) {
    (void)changed, (void)error;
    Software *software = (Software *)backend;
    while (software->textures.count <= texture->id)
        *array_push(&software->textures) = NULL;
    software->textures.items[texture->id] = texture;
    return true;
}

static void drop_texture(Backend *backend, uint32_t id) {
    Software *software = (Software *)backend;
    assert(id < software->textures.count);
    software->textures.items[id] = NULL;
}

static void draw_by_reference(const Frame *frame, const Texture *const *textures,
                              const Pixels *target, bool keeps) {
    for (int y = 0; y < target->height && !keeps; y++)
        for (int x = 0; x < target->width; x++)
            pixels_row(target, y)[x] = frame->background;
    for (size_t i = 0; i < frame->sprite_count; i++) {
        const Sprite *sprite = &frame->sprites[i];
        reference_draw(target, sprite, &textures[sprite->texture]->pixels);
    }
}

static void draw_with(Software *software, const Frame *frame, const Texture *const *textures,
                      const Pixels *target, const Rect *area) {
    if (software->raster)
        raster_draw(software->raster, frame, textures, target, area);
    else
        draw_by_reference(frame, textures, target, area);
}

static void draw(Software *software, const Frame *frame, const Pixels *target) {
    draw_with(software, frame, software->textures.items, target, NULL);
}

static const Texture *const *textures_in(Software *software, const Frame *frame,
                                         const Atlas *atlas) {
    for (size_t i = 0; i < frame->batch_count; i++) {
        uint32_t id = frame->batches[i].texture;
        array_reserve(&software->atlas_textures, id + 1);
        software->atlas_textures.items[id] = atlas_texture(atlas, id);
    }
    return software->atlas_textures.items;
}

void software_rasterise(Backend *backend, const Frame *frame, const Atlas *atlas,
                        const Pixels *target, const Rect *area) {
    Software *software = (Software *)backend;
    draw_with(software, frame, textures_in(software, frame, atlas), target, area);
}

Workers *software_workers(Backend *backend) {
    return ((Software *)backend)->workers;
}

static Frame keep_shown(Software *software, const Frame *frame) {
    array_reserve(&software->shown_sprites, frame->sprite_count);
    array_reserve(&software->shown_batches, frame->batch_count);
    Sprite *sprites = software->shown_sprites.items;
    Batch *batches = software->shown_batches.items;
    Frame kept = {frame->size, frame->background, sprites, 0, batches, 0};
    for (const Batch *from = frame->batches; from < frame->batches + frame->batch_count; from++) {
        Batch batch = {kept.sprite_count, 0, from->texture, from->multiply};
        for (uint32_t i = from->first; i < from->first + from->count; i++)
            if (software->shown.items[i])
                sprites[batch.first + batch.count++] = frame->sprites[i];
        kept.sprite_count += batch.count;
        if (batch.count)
            batches[kept.batch_count++] = batch;
    }
    return kept;
}

Frame software_without_hidden(Backend *backend, const Frame *frame, const Atlas *atlas) {
    Software *software = (Software *)backend;
    if (!software->raster || frame->sprite_count == 0)
        return *frame;
    array_resize(&software->shown, frame->sprite_count);
    for (size_t i = 0; i < frame->sprite_count; i++)
        atomic_init(&software->shown.items[i], false);
    raster_mark_shown(software->raster, frame, textures_in(software, frame, atlas),
                      software->shown.items);
    return keep_shown(software, frame);
}

static void draw_off_screen(Software *software, const Frame *frame, Buffer *buffer) {
    Size size = frame->size;
    if (!buffer->memory || buffer->pixels.width != size.width ||
        buffer->pixels.height != size.height) {
        int line_px = CACHE_LINE_BYTES / sizeof(uint32_t);
        int stride = (size.width + line_px - 1) / line_px * line_px;
        free(buffer->memory);
        buffer->memory =
            memory_resize(NULL, (size_t)stride * size.height + line_px, sizeof(uint32_t));
        buffer->pixels =
            (Pixels){first_cache_line(buffer->memory), size.width, size.height, stride};
    }
    draw(software, frame, &buffer->pixels);
}

static bool render(Backend *backend, const Frame *frame, Error *error) {
    (void)error;
    Software *software = (Software *)backend;
    draw_off_screen(software, frame, &software->rendered);
    return true;
}

static bool read_picture(Backend *backend, const Pixels *picture, Error *error) {
    (void)error;
    const Pixels *rendered = &((Software *)backend)->rendered.pixels;
    assert(picture->width == rendered->width && picture->height == rendered->height);
    pixels_copy(picture, rendered);
    return true;
}

static bool present(Backend *backend, const Frame *frame, Rect viewport, Error *error) {
    Software *software = (Software *)backend;
    assert(software->screen);
    if (rect_is_empty(viewport) || frame->size.width <= 0 || frame->size.height <= 0)
        return true;
    Pixels shown;
    if (!screen_begin(software->screen, (Size){viewport.width, viewport.height}, &shown, error))
        return false;
    if (shown.width == frame->size.width && shown.height == frame->size.height) {
        draw(software, frame, &shown);
    } else {
        draw_off_screen(software, frame, &software->unscaled);
        scale_nearest(software->workers, &shown, &software->unscaled.pixels);
    }
    screen_show(software->screen, viewport.x, viewport.y);
    return true;
}

static void destroy(Backend *backend) {
    Software *software = (Software *)backend;
    if (software->screen)
        screen_destroy(software->screen);
    if (software->raster)
        raster_destroy(software->raster);
    workers_destroy(software->workers);
    array_free(&software->textures);
    array_free(&software->atlas_textures);
    array_free(&software->shown);
    array_free(&software->shown_sprites);
    array_free(&software->shown_batches);
    free(software->rendered.memory);
    free(software->unscaled.memory);
    free(software);
}

Backend *software_create(Window *window, const SoftwareOptions *options, Error *error) {
    const Choice *choice = find_choice(options->kernels, error);
    if (!choice)
        return NULL;
    Screen *screen = window ? screen_create(window, error) : NULL;
    if (window && !screen)
        return NULL;
    int wanted = options->threads > 0 ? options->threads : cpu_count();
    int threads = choice->kernels ? MIN(wanted, MAX_THREADS) : 1;

    Software *software = memory_zeroed(1, sizeof *software);
    software->screen = screen;
    software->workers = workers_create(threads);
    if (choice->kernels)
        software->raster = raster_create(choice->kernels, software->workers, threads);
    snprintf(software->device, sizeof software->device, "%s, %d thread%s", choice->title, threads,
             threads == 1 ? "" : "s");
    software->backend = (Backend){
        .name = "software",
        .device = software->device,
        .write_texture = write_texture,
        .drop_texture = drop_texture,
        .render = render,
        .read = read_picture,
        .present = present,
        .destroy = destroy,
    };
    return &software->backend;
}
