#include "render/vulkan/pipelines.h"

#include <assert.h>

#include "render/vulkan/resources.h"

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

typedef struct Spirv {
    const uint32_t *words;
    size_t size;
} Spirv;

// What differs between pipelines.
typedef struct PipelineOptions {
    VkRenderPass pass;
    Spirv shaders[STAGE_COUNT]; // vertex, fragment
    const VkSpecializationInfo *specialisation;
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineColorBlendAttachmentState blend;
    VkPipelineDepthStencilStateCreateInfo depth;
} PipelineOptions;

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

// A pass for presenting has no depth buffer.
static bool create_pass(const Device *device, VkFormat format, bool presents,
                        VkAttachmentLoadOp depth_load, VkRenderPass *pass, Error *error) {
    VkImageLayout final_layout =
        presents ? VK_IMAGE_LAYOUT_PRESENT_SRC_KHR : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {
        attachment(format, VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE, final_layout),
        attachment(DEPTH_FORMAT, depth_load, VK_ATTACHMENT_STORE_OP_DONT_CARE, depth.layout),
    };
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &color,
                                    .pDepthStencilAttachment = presents ? NULL : &depth};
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
                                   .attachmentCount = presents ? 1 : 2,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    return DEVICE_CREATE(device, RenderPass, &info, pass, error);
}

static const VkPipelineInputAssemblyStateCreateInfo STRIP = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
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

static VkResult link_stages(const Device *device, PipelineOptions options,
                            const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline) {
    options.input.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO;
    options.depth.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    options.blend.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                   VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &options.blend,
    };
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = STAGE_COUNT,
                                         .pStages = stages,
                                         .pVertexInputState = &options.input,
                                         .pInputAssemblyState = &STRIP,
                                         .pViewportState = &ONE_VIEWPORT,
                                         .pRasterizationState = &BOTH_FACES,
                                         .pMultisampleState = &ONE_SAMPLE,
                                         .pDepthStencilState = &options.depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &DYNAMIC_VIEWPORT,
                                         .layout = device->layout,
                                         .renderPass = options.pass};
    return device->vk->CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                               pipeline);
}

static bool build(const Device *device, const PipelineOptions *options, VkPipeline *pipeline,
                  Error *error) {
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT] = {0};
    bool fine = true;
    for (int i = 0; fine && i < STAGE_COUNT; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT,
            .pName = "main",
            .pSpecializationInfo = options->specialisation,
        };
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = options->shaders[i].size,
                                         .pCode = options->shaders[i].words};
        fine = DEVICE_CREATE(device, ShaderModule, &info, &stages[i].module, error);
    }
    fine = fine && CREATED(link_stages(device, *options, stages, pipeline), pipeline,
                           "create a pipeline", error);
    for (int i = 0; i < STAGE_COUNT; i++)
        device->vk->DestroyShaderModule(device->handle, stages[i].module, NULL);
    return fine;
}

static VkPipelineColorBlendAttachmentState blend_state(const BlendMode *mode) {
    static const VkBlendFactor FACTORS[] = {
        [FACTOR_ONE] = VK_BLEND_FACTOR_ONE,
        [FACTOR_DESTINATION_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
        [FACTOR_ONE_MINUS_SOURCE_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    };
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = FACTORS[mode->source],
        .dstColorBlendFactor = FACTORS[mode->destination],
        .srcAlphaBlendFactor = FACTORS[mode->source],
        .dstAlphaBlendFactor = FACTORS[mode->destination],
    };
}

// `mode` is NULL for occluders.
static bool build_for_sprites(const Device *device, VkRenderPass pass, const BlendMode *mode,
                              bool tested, VkPipeline *pipeline, Error *error) {
    static_assert(sizeof(Sprite) == 64 && offsetof(Sprite, left) == 32 &&
                      offsetof(Sprite, tint) == 48 && offsetof(Sprite, edge) == 60,
                  "shaders/sprite.vert unpacks this layout");
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, u)},
        {1, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, v)},
        {2, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, left)},
        {3, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(Sprite, tint)},
    };
    static const VkVertexInputBindingDescription binding = {0, sizeof(Sprite),
                                                            VK_VERTEX_INPUT_RATE_INSTANCE};
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    VkBool32 values[] = {tested, !mode, mode && mode->limits_color}; // see shaders/sprite.glsl
    PipelineOptions options = {
        .pass = pass,
        .shaders = {{SPRITE_VERTEX, sizeof SPRITE_VERTEX},
                    {SPRITE_FRAGMENT, sizeof SPRITE_FRAGMENT}},
        .specialisation =
            &(VkSpecializationInfo){COUNT_OF(entries), entries, sizeof values, values},
        .input = {.vertexBindingDescriptionCount = 1,
                  .pVertexBindingDescriptions = &binding,
                  .vertexAttributeDescriptionCount = COUNT_OF(attributes),
                  .pVertexAttributeDescriptions = attributes},
        .blend = mode ? blend_state(mode) : (VkPipelineColorBlendAttachmentState){0},
        .depth = {.depthTestEnable = tested,
                  .depthWriteEnable = !mode,
                  .depthCompareOp = VK_COMPARE_OP_LESS},
    };
    return build(device, &options, pipeline, error);
}

bool sprite_pipelines_create(SpritePipelines *pipelines, const Device *device, Error *error) {
    bool fine =
        create_pass(device, PIXELS_FORMAT, false, VK_ATTACHMENT_LOAD_OP_DONT_CARE, &pipelines->pass,
                    error) &&
        create_pass(device, PIXELS_FORMAT, false, VK_ATTACHMENT_LOAD_OP_CLEAR,
                    &pipelines->depth_pass, error) &&
        build_for_sprites(device, pipelines->pass, NULL, true, &pipelines->occluding, error);
    for (int blend = 0; fine && blend < BLEND_COUNT; blend++) {
        const BlendMode *mode = &BLEND_MODES[blend];
        fine = mode->drops_alpha || (build_for_sprites(device, pipelines->pass, mode, false,
                                                       &pipelines->plain[blend], error) &&
                                     build_for_sprites(device, pipelines->pass, mode, true,
                                                       &pipelines->tested[blend], error));
    }
    return fine;
}

void sprite_pipelines_destroy(SpritePipelines *pipelines, const Device *device) {
    for (int blend = 0; blend < BLEND_COUNT; blend++) {
        device->vk->DestroyPipeline(device->handle, pipelines->plain[blend], NULL);
        device->vk->DestroyPipeline(device->handle, pipelines->tested[blend], NULL);
    }
    device->vk->DestroyPipeline(device->handle, pipelines->occluding, NULL);
    device->vk->DestroyRenderPass(device->handle, pipelines->pass, NULL);
    device->vk->DestroyRenderPass(device->handle, pipelines->depth_pass, NULL);
}

bool present_pipeline_create(PresentPipeline *pipeline, const Device *device, VkFormat format,
                             Error *error) {
    return create_pass(device, format, true, VK_ATTACHMENT_LOAD_OP_DONT_CARE, &pipeline->pass,
                       error) &&
           build(device,
                 &(PipelineOptions){.pass = pipeline->pass,
                                    .shaders = {{SCALE_VERTEX, sizeof SCALE_VERTEX},
                                                {SCALE_FRAGMENT, sizeof SCALE_FRAGMENT}}},
                 &pipeline->handle, error);
}

void present_pipeline_destroy(PresentPipeline *pipeline, const Device *device) {
    device->vk->DestroyPipeline(device->handle, pipeline->handle, NULL);
    device->vk->DestroyRenderPass(device->handle, pipeline->pass, NULL);
}
