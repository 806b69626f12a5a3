// Records the render passes that draw a frame, or that scale a finished one.
#pragma once

#include "render/vulkan/occluders.h"
#include "render/vulkan/pipelines.h"

// One draw call, of consecutive instances.
typedef struct Draw {
    Batch batch;
    VkPipeline pipeline;
    bool points;
} Draw;

// A frame that is ready to be recorded, which then cannot fail.
typedef struct Painter {
    const Textures *textures;
    GpuDepth depth;
    const Frame *frame;
    const Flight *flight;
    Pipelines *pipelines;
    Occluders occluders;
    ARRAY(Draw) draws;
} Painter;

void painter_destroy(Painter *painter);

// Puts the sprites of `frame` into the open `flight`, which takes one frame.
bool painter_prepare(Painter *painter, const Frame *frame, Flight *flight, Pipelines *pipelines,
                     Error *error);

// How many more draw calls the prepared frame takes than it has batches.
size_t painter_extra_draws(const Painter *painter);

// Draws the prepared frame with its corner at (x, y), and black around it. It may stick out.
void painter_draw(const Painter *painter, const Image *target, int x, int y);

// Fills `viewport` with `source`, and black around it. pipelines_for_scaling has succeeded.
void painter_scale(const Pipelines *pipelines, const Flight *flight, const Image *source,
                   const Image *target, Rect viewport);
