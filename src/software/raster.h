// Draws whole frames: bins the sprites, then shares the tiles out among the workers.
#pragma once

#include "platform/workers.h"
#include "software/kernels.h"

typedef struct Raster Raster;

// `workers` has `threads` threads, and outlives the raster.
Raster *raster_create(const Kernels *kernels, Workers *workers, int threads);
void raster_destroy(Raster *raster);

// Writes every pixel of `target`, which has the frame's size. `textures` are by id.
void raster_draw(Raster *raster, const Frame *frame, const Texture *const *textures,
                 const Pixels *target);
