#include "render/vulkan/pipelines.h"

#include <assert.h>

#include "render/vulkan/textures.h"

static const uint32_t SPRITE_VERTEX[] = {
#include "shaders/sprite.vert.inc"
};
static const uint32_t SPRITE_FRAGMENT[] = {
#include "shaders/sprite.frag.inc"
};
static const uint32_t SCALE_VERTEX[] = {
#include "shaders/scale.vert.inc"
};
static const uint32_t SCALE_FRAGMENT[] = {
#include "shaders/scale.frag.inc"
};

enum { STAGE_COUNT = 2 };

typedef struct Shader {
    const uint32_t *words;
    size_t size;
} Shader;

// What differs between pipelines.
typedef struct Recipe {
    Shader shaders[STAGE_COUNT]; // vertex, fragment
    const VkSpecializationInfo *specialisation;
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineColorBlendAttachmentState blend;
    bool points;
    VkPipelineDepthStencilStateCreateInfo depth;
} Recipe;

static VkAttachmentDescription attachment(VkFormat format, VkAttachmentLoadOp load,
                                          VkAttachmentStoreOp store, VkImageLayout final_layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = load,
                                     .storeOp = store,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = final_layout};
}

static bool create_pass(const Pipelines *pipelines, VkImageLayout final_layout,
                        VkAttachmentLoadOp depth_load, VkRenderPass *pass, Error *error) {
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {
        attachment(pipelines->format, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE,
                   final_layout),
        attachment(DEPTH_FORMAT, depth_load, VK_ATTACHMENT_STORE_OP_DONT_CARE, depth.layout),
    };
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    // The pass comes after the image's acquisition or earlier uses, and before it is sampled.
    VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                   VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                   VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    VkPipelineStageFlags sampling = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    VkAccessFlags write =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    VkAccessFlags read =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | sampling, drawing, write, write | read, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, sampling, write, VK_ACCESS_SHADER_READ_BIT, 0},
    };
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = COUNT_OF(attachments),
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    return DEVICE_CREATE(pipelines->device, RenderPass, &info, pass, error);
}

bool pipelines_create(Pipelines *pipelines, const Device *device, VkFormat format,
                      VkImageLayout final_layout, Error *error) {
    static_assert(sizeof(Constants) <= 128, "Vulkan guarantees no more");
    pipelines->device = device;
    pipelines->format = format;
    VkPushConstantRange constants = {CONSTANT_STAGES, 0, sizeof(Constants)};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &device->image_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &constants};
    return DEVICE_CREATE(device, PipelineLayout, &info, &pipelines->layout, error) &&
           create_pass(pipelines, final_layout, VK_ATTACHMENT_LOAD_OP_DONT_CARE, &pipelines->pass,
                       error) &&
           create_pass(pipelines, final_layout, VK_ATTACHMENT_LOAD_OP_CLEAR, &pipelines->depth_pass,
                       error);
}

void pipelines_destroy(Pipelines *pipelines) {
    const Device *device = pipelines->device;
    if (!device)
        return;
    for (size_t i = 0; i < FEATURE_COMBINATIONS; i++)
        device->vk->DestroyPipeline(device->handle, pipelines->sprites[i], NULL);
    device->vk->DestroyPipeline(device->handle, pipelines->scale, NULL);
    device->vk->DestroyRenderPass(device->handle, pipelines->pass, NULL);
    device->vk->DestroyRenderPass(device->handle, pipelines->depth_pass, NULL);
    device->vk->DestroyPipelineLayout(device->handle, pipelines->layout, NULL);
}

static const VkPipelineInputAssemblyStateCreateInfo STRIP = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
};
static const VkPipelineInputAssemblyStateCreateInfo POINTS = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
};
static const VkPipelineViewportStateCreateInfo ONE_VIEWPORT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1,
};
static const VkPipelineRasterizationStateCreateInfo BOTH_FACES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .cullMode = VK_CULL_MODE_NONE,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo ONE_SAMPLE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};
static const VkPipelineDynamicStateCreateInfo DYNAMIC_VIEWPORT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 2,
    .pDynamicStates = (const VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
};

static VkResult link_stages(const Pipelines *pipelines, Recipe recipe,
                            const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline) {
    recipe.input.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO;
    recipe.depth.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    recipe.blend.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                  VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &recipe.blend,
    };
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = STAGE_COUNT,
                                         .pStages = stages,
                                         .pVertexInputState = &recipe.input,
                                         .pInputAssemblyState = recipe.points ? &POINTS : &STRIP,
                                         .pViewportState = &ONE_VIEWPORT,
                                         .pRasterizationState = &BOTH_FACES,
                                         .pMultisampleState = &ONE_SAMPLE,
                                         .pDepthStencilState = &recipe.depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &DYNAMIC_VIEWPORT,
                                         .layout = pipelines->layout,
                                         .renderPass = pipelines->pass};
    const Device *device = pipelines->device;
    return device->vk->CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                               pipeline);
}

static VkPipeline build(const Pipelines *pipelines, const Recipe *recipe, Error *error) {
    const Device *device = pipelines->device;
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT] = {0};
    bool fine = true;
    for (int i = 0; fine && i < STAGE_COUNT; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT,
            .pName = "main",
            .pSpecializationInfo = recipe->specialisation,
        };
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = recipe->shaders[i].size,
                                         .pCode = recipe->shaders[i].words};
        fine = DEVICE_CREATE(device, ShaderModule, &info, &stages[i].module, error);
    }
    VkPipeline pipeline = VK_NULL_HANDLE;
    fine = fine && succeeded(link_stages(pipelines, *recipe, stages, &pipeline),
                             "create a pipeline", error);
    for (int i = 0; i < STAGE_COUNT; i++)
        device->vk->DestroyShaderModule(device->handle, stages[i].module, NULL);
    return fine ? pipeline : VK_NULL_HANDLE;
}

// Alpha is blended like the colours, as the reference does it.
static VkPipelineColorBlendAttachmentState premultiplied_blend(bool multiply) {
    VkBlendFactor source = multiply ? VK_BLEND_FACTOR_DST_COLOR : VK_BLEND_FACTOR_ONE;
    return (VkPipelineColorBlendAttachmentState){
        .srcColorBlendFactor = source,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = source,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    };
}

VkPipeline pipelines_for_sprites(Pipelines *pipelines, uint32_t features, Error *error) {
    static_assert(sizeof(Sprite) == 64 && offsetof(Sprite, left) == 32 &&
                      offsetof(Sprite, tint) == 48 && offsetof(Sprite, edge) == 60,
                  "shaders/sprite.vert unpacks this layout");
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, u)},
        {1, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, v)},
        {2, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, left)},
        {3, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, tint)},
    };
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    assert(features < FEATURE_COMBINATIONS);
    if (pipelines->sprites[features])
        return pipelines->sprites[features];

    bool points = features & FEATURE_POINTS;
    VkVertexInputBindingDescription binding = {
        0, sizeof(Sprite), points ? VK_VERTEX_INPUT_RATE_VERTEX : VK_VERTEX_INPUT_RATE_INSTANCE};
    uint32_t values[] = {features, TILE_SHIFT};
    Recipe recipe = {
        .shaders = {{SPRITE_VERTEX, sizeof SPRITE_VERTEX},
                    {SPRITE_FRAGMENT, sizeof SPRITE_FRAGMENT}},
        .specialisation =
            &(VkSpecializationInfo){COUNT_OF(entries), entries, sizeof values, values},
        .input = {.vertexBindingDescriptionCount = 1,
                  .pVertexBindingDescriptions = &binding,
                  .vertexAttributeDescriptionCount = COUNT_OF(attributes),
                  .pVertexAttributeDescriptions = attributes},
        .blend = premultiplied_blend(features & SPRITE_MULTIPLY),
        .points = points,
        .depth = {.depthTestEnable = (features & FEATURE_TESTED) != 0,
                  .depthWriteEnable = (features & FEATURE_OCCLUDING) != 0,
                  .depthCompareOp = VK_COMPARE_OP_LESS},
    };
    recipe.blend.blendEnable = !(features & FEATURE_OCCLUDING);
    return pipelines->sprites[features] = build(pipelines, &recipe, error);
}

VkPipeline pipelines_for_scaling(Pipelines *pipelines, Error *error) {
    Recipe recipe = {
        .shaders = {{SCALE_VERTEX, sizeof SCALE_VERTEX}, {SCALE_FRAGMENT, sizeof SCALE_FRAGMENT}}};
    if (!pipelines->scale)
        pipelines->scale = build(pipelines, &recipe, error);
    return pipelines->scale;
}
