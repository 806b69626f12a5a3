// The backend that draws on the CPU. docs/software.md explains how.
#pragma once

#include "platform/window.h"
#include "platform/workers.h"
#include "render/atlas.h"

typedef struct SoftwareOptions {
    const char *kernels; // NULL for the best, else "reference", "sse2", "avx2", "avx512" or "neon"
    int threads;         // 0 for one per core
} SoftwareOptions;

// `window` is NULL when headless, and otherwise outlives the backend. Kernels that this processor
// cannot run are an error that lists the choices.
Backend *software_create(Window *window, const SoftwareOptions *options, Error *error);

// The work of a Rasteriser, on the threads of a backend from software_create. That has been
// sent this atlas or none.
void software_rasterise(Backend *backend, const Pass *pass, const Atlas *atlas,
                        const Pixels *target, const Rect *area);

// Those threads, for other work.
Workers *software_workers(Backend *backend);
