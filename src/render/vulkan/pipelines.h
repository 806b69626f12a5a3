// Render passes and the pipelines that draw in them. All are made at the start, so that no frame
// waits for the driver's compiler. Each draws a strip of four vertices, with the viewport and
// scissor left to be set.
#pragma once

#include "render/vulkan/device.h"

// These draw into an image of PIXELS_FORMAT with a depth buffer, and leave it to be sampled.
typedef struct SpritePipelines {
    VkRenderPass pass;       // clears the colours, and leaves the depth undefined
    VkRenderPass depth_pass; // clears both, and fits the same framebuffers and pipelines
    VkPipeline plain[BLEND_COUNT];
    VkPipeline tested[BLEND_COUNT]; // skip pixels that are behind the depth buffer's
    VkPipeline occluding;           // draws only opaque pixels, and writes their depth
} SpritePipelines;

bool sprite_pipelines_create(SpritePipelines *pipelines, const Device *device, Error *error);
void sprite_pipelines_destroy(SpritePipelines *pipelines, const Device *device);

// Shows a finished picture in an image of a swapchain.
typedef struct PresentPipeline {
    VkRenderPass pass;
    VkPipeline handle;
} PresentPipeline;

bool present_pipeline_create(PresentPipeline *pipeline, const Device *device, VkFormat format,
                             Error *error);
void present_pipeline_destroy(PresentPipeline *pipeline, const Device *device);
