#include "render/software/raster.h"

#include "render/software/bins.h"

// Binning fewer sprites than this takes less time than waking another thread.
enum { RUN_MIN_SPRITES = 512 };

// What one thread keeps for itself.
typedef struct ThreadState {
    void *memory; // holds the kernels' workspace
    ARRAY(uint32_t) order;
} ThreadState;

struct Raster {
    const Kernels *kernels;
    Workers *workers;
    int threads;
    ThreadState *states; // one for each thread
    Bins *runs;          // as many

    // The pass being drawn.
    const Pass *pass;
    const Texture *const *textures;
    const Pixels *target;
    bool keeps; // what the target holds, instead of clearing it
    Rect tiles; // those to draw
    int run_count;
};

Raster *raster_create(const Kernels *kernels, Workers *workers, int threads) {
    Raster *raster = memory_zeroed(1, sizeof *raster);
    *raster = (Raster){.kernels = kernels, .workers = workers, .threads = threads};
    raster->states = memory_zeroed(threads, sizeof *raster->states);
    raster->runs = memory_zeroed(threads, sizeof *raster->runs);
    for (int i = 0; i < threads; i++)
        raster->states[i].memory =
            memory_resize(NULL, kernels->workspace_bytes + CACHE_LINE_BYTES, 1);
    return raster;
}

void raster_destroy(Raster *raster) {
    for (int i = 0; i < raster->threads; i++) {
        free(raster->states[i].memory);
        array_free(&raster->states[i].order);
        bins_destroy(&raster->runs[i]);
    }
    free(raster->states);
    free(raster->runs);
    free(raster);
}

static void bin_run(void *context, int run, int worker) {
    (void)worker;
    Raster *raster = context;
    size_t count = raster->pass->sprite_count;
    bins_fill(&raster->runs[run], raster->pass, count * run / raster->run_count,
              count * (run + 1) / raster->run_count);
}

static void draw_tile(void *context, int index, int worker) {
    const Raster *raster = context;
    const ThreadState *state = &raster->states[worker];
    Rect tiles = raster->tiles;
    int column = tiles.x + index % tiles.width, row = tiles.y + index / tiles.width;
    Rect whole = {0, 0, raster->pass->size.width, raster->pass->size.height};
    RasterTile tile = {
        .rect = rect_intersect((Rect){column * TILE_PX, row * TILE_PX, TILE_PX, TILE_PX}, whole),
        .pass = raster->pass,
        .order = state->order.items,
        .textures = raster->textures,
        .keeps = raster->keeps,
    };
    for (int run = 0; run < raster->run_count; run++)
        tile.count += bins_list(&raster->runs[run], column, row, state->order.items + tile.count);
    if (tile.count || !tile.keeps)
        raster->kernels->draw_tile(&tile, first_cache_line(state->memory), raster->target);
}

void raster_draw(Raster *raster, const Pass *pass, const Texture *const *textures,
                 const Pixels *target, const Rect *area) {
    raster->target = target;
    raster->pass = pass;
    raster->textures = textures;
    raster->keeps = area;
    Rect drawn = area ? *area : (Rect){0, 0, pass->size.width, pass->size.height};
    Size end = bins_grid((Size){drawn.x + drawn.width, drawn.y + drawn.height});
    int column = drawn.x / TILE_PX, row = drawn.y / TILE_PX;
    raster->tiles = (Rect){column, row, end.width - column, end.height - row};
    raster->run_count = CLAMP((int)(pass->sprite_count / RUN_MIN_SPRITES), 1, raster->threads);
    for (int i = 0; i < raster->threads; i++)
        array_reserve(&raster->states[i].order, pass->sprite_count);

    workers_run(raster->workers, bin_run, raster, raster->run_count);
    workers_run(raster->workers, draw_tile, raster, raster->tiles.width * raster->tiles.height);
}
