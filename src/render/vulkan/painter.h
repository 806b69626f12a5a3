// Records the render passes that draw a frame, and the one that presents it.
#pragma once

#include "render/vulkan/occluders.h"
#include "render/vulkan/pipelines.h"

// One draw call, of consecutive instances.
typedef struct Draw {
    uint32_t first, count, texture;
    VkPipeline pipeline;
} Draw;

typedef struct Painter {
    const Device *device;
    const Textures *textures;
    GpuDepth depth;
    SpritePipelines pipelines;
    ARRAY(Occluders) occluders; // by pass
    ARRAY(Draw) draws;          // of one pass
} Painter;

void painter_destroy(Painter *painter);

// Records the frame in the open `flight`, which takes one. Passes for textures go through
// `scratch`, and the screen's is left in the corner of `picture`, which may be the same image.
bool painter_draw(Painter *painter, const Frame *frame, Flight *flight, const GpuImage *scratch,
                  const GpuImage *picture, Error *error);

// Fills `viewport` of `target` with the corner of `picture` that has this size, and black around
// it.
void painter_present(const Painter *painter, const Flight *flight, const PresentPipeline *pipeline,
                     const GpuImage *picture, Size size, const GpuImage *target, Rect viewport);
