// Records the render passes that draw a frame, and the one that presents it.
#pragma once

#include "render/vulkan/occluders.h"
#include "render/vulkan/pipelines.h"

typedef struct Encoder {
    const Device *device;
    const Textures *textures;
    GpuDepth depth;
    SpritePipelines pipelines;
    Occluders occluders;
    VkPipeline bound;
    size_t draw_calls; // of the last pass
} Encoder;

void encoder_destroy(Encoder *encoder);

// Records the frame in the open `submission`, which takes one. Passes for textures go through
// `scratch`, and the screen's is left in the corner of `picture`, which may be the same image.
bool encoder_draw(Encoder *encoder, const Frame *frame, Submission *submission,
                  const GpuImage *scratch, const GpuImage *picture, Error *error);

// Fills `viewport` of `target` with the corner of `picture` that has this size, and black around
// it.
void encoder_present(const Encoder *encoder, const Submission *submission,
                     const PresentPipeline *pipeline, const GpuImage *picture, Size size,
                     const GpuImage *target, Rect viewport);
