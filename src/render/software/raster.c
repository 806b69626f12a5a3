#include "render/software/raster.h"

#include "render/software/bins.h"

// Fewer are binned before another thread has woken.
enum { RUN_MIN_SPRITES = 512 };

// What one thread keeps for itself.
typedef struct Desk {
    void *memory; // holds the kernels' workspace
    ARRAY(uint32_t) order;
} Desk;

struct Raster {
    const Kernels *kernels;
    Workers *workers;
    int threads;
    Desk *desks; // one for each thread
    Bins *runs;  // as many

    // The frame being drawn.
    const Frame *frame;
    const Texture *const *textures;
    const Pixels *target;
    atomic_bool *shown; // if not NULL, it is filled in place of `target`
    bool keeps;
    Rect tiles; // those to draw
    int run_count;
};

Raster *raster_create(const Kernels *kernels, Workers *workers, int threads) {
    Raster *raster = memory_zeroed(1, sizeof *raster);
    *raster = (Raster){.kernels = kernels, .workers = workers, .threads = threads};
    raster->desks = memory_zeroed(threads, sizeof *raster->desks);
    raster->runs = memory_zeroed(threads, sizeof *raster->runs);
    for (int i = 0; i < threads; i++)
        raster->desks[i].memory =
            memory_resize(NULL, kernels->workspace_bytes + CACHE_LINE_BYTES, 1);
    return raster;
}

void raster_destroy(Raster *raster) {
    for (int i = 0; i < raster->threads; i++) {
        free(raster->desks[i].memory);
        array_free(&raster->desks[i].order);
        bins_destroy(&raster->runs[i]);
    }
    free(raster->desks);
    free(raster->runs);
    free(raster);
}

static void bin_run(void *context, int run, int worker) {
    (void)worker;
    Raster *raster = context;
    size_t count = raster->frame->sprite_count;
    bins_fill(&raster->runs[run], raster->frame, count * run / raster->run_count,
              count * (run + 1) / raster->run_count);
}

static void draw_tile(void *context, int index, int worker) {
    const Raster *raster = context;
    const Desk *desk = &raster->desks[worker];
    Rect tiles = raster->tiles;
    int column = tiles.x + index % tiles.width, row = tiles.y + index / tiles.width;
    Rect whole = {0, 0, raster->frame->size.width, raster->frame->size.height};
    Tile tile = {
        .rect = rect_intersect((Rect){column * TILE_PX, row * TILE_PX, TILE_PX, TILE_PX}, whole),
        .frame = raster->frame,
        .order = desk->order.items,
        .textures = raster->textures,
        .keeps = raster->keeps,
    };
    for (int run = 0; run < raster->run_count; run++)
        tile.count += bins_list(&raster->runs[run], column, row, desk->order.items + tile.count);
    if (raster->shown)
        raster->kernels->mark_shown(&tile, first_cache_line(desk->memory), raster->shown);
    else if (tile.count || !tile.keeps)
        raster->kernels->draw_tile(&tile, first_cache_line(desk->memory), raster->target);
}

static void run_tiles(Raster *raster, const Frame *frame, const Texture *const *textures,
                      const Rect *area) {
    raster->frame = frame;
    raster->textures = textures;
    raster->keeps = area;
    Rect drawn = area ? *area : (Rect){0, 0, frame->size.width, frame->size.height};
    Size end = bins_grid((Size){drawn.x + drawn.width, drawn.y + drawn.height});
    int column = drawn.x / TILE_PX, row = drawn.y / TILE_PX;
    raster->tiles = (Rect){column, row, end.width - column, end.height - row};
    raster->run_count = CLAMP((int)(frame->sprite_count / RUN_MIN_SPRITES), 1, raster->threads);
    for (int i = 0; i < raster->threads; i++)
        array_reserve(&raster->desks[i].order, frame->sprite_count);

    workers_run(raster->workers, bin_run, raster, raster->run_count);
    workers_run(raster->workers, draw_tile, raster, raster->tiles.width * raster->tiles.height);
}

void raster_draw(Raster *raster, const Frame *frame, const Texture *const *textures,
                 const Pixels *target, const Rect *area) {
    raster->target = target;
    raster->shown = NULL;
    run_tiles(raster, frame, textures, area);
}

void raster_mark_shown(Raster *raster, const Frame *frame, const Texture *const *textures,
                       atomic_bool *shown) {
    raster->target = NULL;
    raster->shown = shown;
    run_tiles(raster, frame, textures, NULL);
}
