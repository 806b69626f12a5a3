// A render pass for one kind of target, and the pipelines that draw in it.
#pragma once

#include "render/vulkan/device.h"

// What a sprite pipeline can do: the SpriteFlags and these. shaders/sprite.glsl mirrors them.
typedef enum Feature {
    FEATURE_TINTED = 1 << 5,    // a tint other than white, which any flash comes with
    FEATURE_TILED = 1 << 6,     // a texture of several tiles
    FEATURE_STRETCHED = 1 << 7, // anything but one texel across and down for each pixel
    FEATURE_OCCLUDING = 1 << 8, // draws only opaque pixels, and writes their depth
    FEATURE_TESTED = 1 << 9,    // skips pixels that are behind the depth buffer's
    FEATURE_POINTS = 1 << 10,   // each sprite is one vertex, drawn as a square around its box
    FEATURE_COMBINATIONS = 1 << 11,
} Feature;

// The push constants. shaders/constants.glsl mirrors and explains them.
typedef struct Constants {
    float view_projection[4][4]; // by columns
    int32_t origin[2];
    float shrink[2];
    int32_t tile_columns;
} Constants;

enum { CONSTANT_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

typedef struct Pipelines {
    const Device *device;
    VkFormat format;
    VkRenderPass pass;       // clears the colours, and leaves the depth undefined
    VkRenderPass depth_pass; // clears both, and fits the same framebuffers and pipelines
    VkPipelineLayout layout;
    VkPipeline sprites[FEATURE_COMBINATIONS], scale;
} Pipelines;

// The passes leave the colours in `final_layout`.
bool pipelines_create(Pipelines *pipelines, const Device *device, VkFormat format,
                      VkImageLayout final_layout, Error *error);
void pipelines_destroy(Pipelines *pipelines);

// Each is created when it is first asked for, and is null if that fails. Both draw a strip of four
// vertices, but for FEATURE_POINTS, with the viewport and scissor left to be set.
VkPipeline pipelines_for_sprites(Pipelines *pipelines, uint32_t features, Error *error);
VkPipeline pipelines_for_scaling(Pipelines *pipelines, Error *error);
