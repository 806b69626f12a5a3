#include "render/vulkan/encoder.h"

#include <string.h>

void encoder_destroy(Encoder *encoder) {
    sprite_pipelines_destroy(&encoder->pipelines, encoder->device);
    array_free(&encoder->occluders.chosen);
    array_free(&encoder->occluders.open);
}

// An instance has no use for its texture's id, and carries its depth there.
static Sprite at_depth(Sprite sprite, size_t depth) {
    sprite.texture = (uint16_t)depth;
    return sprite;
}

// The occluders' instances come after the pass's own, and lie at the odd depths. Any sprite, an
// occluder's second instance too, lies just behind the last occluder that is not behind it, so no
// test has to tell equal depths apart.
static void write_instances(Sprite *instances, const Pass *pass, const Occluders *occluders) {
    if (occluders->chosen.count == 0) {
        if (pass->sprite_count)
            memcpy(instances, pass->sprites, pass->sprite_count * sizeof(Sprite));
        return;
    }
    size_t passed = 0;
    for (size_t i = pass->sprite_count; i-- > 0;) {
        if (passed < occluders->chosen.count && occluders->chosen.items[passed] == i) {
            instances[pass->sprite_count + passed] = at_depth(pass->sprites[i], 2 * passed + 1);
            passed++;
        }
        instances[i] = at_depth(pass->sprites[i], 2 * passed);
    }
}

// Clears the corner of the target that has this size, and makes it the viewport.
static void begin_pass(const Functions *vk, VkCommandBuffer commands, VkRenderPass pass,
                       const GpuImage *target, Size size, uint32_t color) {
    VkClearValue clears[] = {
        {.color.float32 = {(color >> 16 & 255) / 255.f, (color >> 8 & 255) / 255.f,
                           (color & 255) / 255.f, (color >> 24) / 255.f}},
        {.depthStencil.depth = 1},
    };
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = target->framebuffer,
                                   .renderArea.extent = {size.width, size.height},
                                   .clearValueCount = target->depth.handle ? 2 : 1,
                                   .pClearValues = clears};
    vk->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, size.width, size.height, 0, 1});
    vk->CmdSetScissor(commands, 0, 1, &begin.renderArea);
}

static void bind_source(const Device *device, VkCommandBuffer commands, const GpuImage *source,
                        const Constants *constants) {
    device->vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, device->layout, 0,
                                      1, &source->descriptor, 0, NULL);
    device->vk->CmdPushConstants(commands, device->layout, CONSTANT_STAGES, 0, sizeof *constants,
                                 constants);
}

static void draw(Encoder *encoder, VkCommandBuffer commands, Size size, VkPipeline pipeline,
                 Batch batch) {
    const Functions *vk = encoder->device->vk;
    if (encoder->draw_calls++ == 0 || pipeline != encoder->bound)
        vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, encoder->bound = pipeline);
    const TiledTexture *texture = textures_get(encoder->textures, batch.material.texture);
    Size tile = texture->image.size;
    bind_source(encoder->device, commands, &texture->image,
                &(Constants){.scale = {2.f / size.width, 2.f / size.height},
                             .tile_size = {tile.width, tile.height},
                             .tile_columns = texture->columns});
    vk->CmdDraw(commands, 4, batch.count, 0, batch.first);
}

static void record_pass(Encoder *encoder, const Pass *pass, const Submission *submission,
                        VkDeviceSize offset, const GpuImage *target) {
    const Functions *vk = encoder->device->vk;
    const SpritePipelines *pipelines = &encoder->pipelines;
    VkCommandBuffer commands = submission->commands;
    occluders_choose(&encoder->occluders, pass, encoder->textures, encoder->depth);
    write_instances((Sprite *)(submission->instances.bytes + offset), pass, &encoder->occluders);
    const uint32_t *chosen = encoder->occluders.chosen.items,
                   count = encoder->occluders.chosen.count;

    begin_pass(vk, commands, count ? pipelines->depth_pass : pipelines->pass, target, pass->size,
               pass->background);
    if (pass->sprite_count)
        vk->CmdBindVertexBuffers(commands, 0, 1, &submission->instances.handle, &offset);
    encoder->draw_calls = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        Material material = sprite_material(&pass->sprites[chosen[first]]);
        while (end < count && pass->sprites[chosen[end]].texture == material.texture)
            end++;
        draw(encoder, commands, pass->size, pipelines->occluding,
             (Batch){pass->sprite_count + first, end - first, material});
    }
    const VkPipeline *by_blend = count ? pipelines->tested : pipelines->plain;
    for (size_t i = 0; i < pass->batch_count; i++)
        draw(encoder, commands, pass->size, by_blend[pass->batches[i].material.blend],
             pass->batches[i]);
    vk->CmdEndRenderPass(commands);
}

// With room for its occluders.
static size_t instance_bytes(const Pass *pass) {
    return (pass->sprite_count + MIN(pass->sprite_count, MAX_OCCLUDERS)) * sizeof(Sprite);
}

bool encoder_draw(Encoder *encoder, const Frame *frame, Submission *submission,
                  const GpuImage *scratch, const GpuImage *picture, Error *error) {
    size_t size = 0;
    for (size_t i = 0; i < frame->pass_count; i++)
        size += instance_bytes(&frame->passes[i]);
    if (!buffer_reserve(encoder->device, &submission->instances, size,
                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, error))
        return false;

    for (size_t i = 0, offset = 0; i < frame->pass_count; i++) {
        const Pass *pass = &frame->passes[i];
        bool is_screen = pass == frame_screen(frame);
        record_pass(encoder, pass, submission, offset, is_screen ? picture : scratch);
        if (!is_screen)
            textures_copy(encoder->textures, submission, scratch, pass->texture,
                          (Rect){pass->x, pass->y, pass->size.width, pass->size.height});
        offset += instance_bytes(pass);
    }
    return true;
}

void encoder_present(const Encoder *encoder, const Submission *submission,
                     const PresentPipeline *pipeline, const GpuImage *picture, Size size,
                     const GpuImage *target, Rect viewport) {
    const Functions *vk = encoder->device->vk;
    const uint32_t black = 0xff000000;
    begin_pass(vk, submission->commands, pipeline->pass, target, target->size, black);
    Rect shown = rect_intersect(viewport, (Rect){0, 0, target->size.width, target->size.height});
    if (!rect_is_empty(shown)) {
        vk->CmdSetScissor(submission->commands, 0, 1,
                          &(VkRect2D){{shown.x, shown.y}, {shown.width, shown.height}});
        vk->CmdBindPipeline(submission->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                            pipeline->handle);
        bind_source(encoder->device, submission->commands, picture,
                    &(Constants){.scale = {(float)size.width / viewport.width,
                                           (float)size.height / viewport.height},
                                 .origin = {viewport.x, viewport.y}});
        vk->CmdDraw(submission->commands, 4, 1, 0, 0);
    }
    vk->CmdEndRenderPass(submission->commands);
}
