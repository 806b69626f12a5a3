// Records the render passes that draw a frame, or that scale a finished one.
#pragma once

#include "vulkan/pipelines.h"
#include "vulkan/textures.h"

// A frame that is ready to be recorded, which then cannot fail.
typedef struct Painter {
    const Textures *textures;
    const Frame *frame;
    const Flight *flight;
    const Pipelines *pipelines;
    ARRAY(VkPipeline) batch_pipelines;
} Painter;

void painter_destroy(Painter *painter);

// Puts the sprites of `frame` into the open `flight`, which takes one frame.
bool painter_prepare(Painter *painter, const Frame *frame, Flight *flight, Pipelines *pipelines,
                     Error *error);

// Draws the prepared frame with its corner at (x, y), and black around it. It may stick out.
void painter_draw(const Painter *painter, const Image *target, int x, int y);

// Fills `viewport` with `source`, and black around it. pipelines_for_scaling has succeeded.
void painter_scale(const Pipelines *pipelines, const Flight *flight, const Image *source,
                   const Image *target, Rect viewport);
