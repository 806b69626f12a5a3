#include "render/vulkan/painter.h"

#include <string.h>

void painter_destroy(Painter *painter) {
    sprite_pipelines_destroy(&painter->pipelines, painter->device);
    for (size_t i = 0; i < painter->occluders.count; i++)
        occluders_destroy(&painter->occluders.items[i]);
    array_free(&painter->occluders);
    array_free(&painter->draws);
}

// The occluders' instances come after the pass's own.
static void list_draws(Painter *painter, const Pass *pass, const Occluders *occluders) {
    const SpritePipelines *pipelines = &painter->pipelines;
    const uint32_t *chosen = occluders->chosen.items;
    uint32_t count = occluders->chosen.count;
    painter->draws.count = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t texture = pass->sprites[chosen[first]].texture;
        while (end < count && pass->sprites[chosen[end]].texture == texture)
            end++;
        *array_push(&painter->draws) =
            (Draw){pass->sprite_count + first, end - first, texture, pipelines->occluding};
    }
    for (size_t i = 0; i < pass->batch_count; i++) {
        Batch batch = pass->batches[i];
        *array_push(&painter->draws) =
            (Draw){batch.first, batch.count, batch.material.texture,
                   (count ? pipelines->tested : pipelines->plain)[batch.material.blend]};
    }
}

// An instance has no use for its texture's id, and carries its depth there.
static Sprite at_depth(Sprite sprite, size_t depth) {
    sprite.texture = (uint16_t)depth;
    return sprite;
}

// Occluders lie at the odd depths. Any sprite, an occluder's second instance too, lies just behind
// the last occluder that is not behind it, so no test has to tell equal depths apart.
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

static void record_draws(const Painter *painter, VkCommandBuffer commands, Size size) {
    const Functions *vk = painter->device->vk;
    const Draw *draws = painter->draws.items;
    for (size_t i = 0; i < painter->draws.count; i++) {
        if (i == 0 || draws[i].pipeline != draws[i - 1].pipeline)
            vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draws[i].pipeline);
        if (i == 0 || draws[i].texture != draws[i - 1].texture) {
            const TiledTexture *texture = textures_get(painter->textures, draws[i].texture);
            Size tile = texture->image.size;
            bind_source(painter->device, commands, &texture->image,
                        &(Constants){.scale = {2.f / size.width, 2.f / size.height},
                                     .tile_size = {tile.width, tile.height},
                                     .tile_columns = texture->columns});
        }
        vk->CmdDraw(commands, 4, draws[i].count, 0, draws[i].first);
    }
}

static size_t instance_bytes(const Pass *pass, const Occluders *occluders) {
    return (pass->sprite_count + occluders->chosen.count) * sizeof(Sprite);
}

static void record_pass(Painter *painter, const Pass *pass, const Occluders *occluders,
                        const Flight *flight, VkDeviceSize offset, const GpuImage *target) {
    const Functions *vk = painter->device->vk;
    const SpritePipelines *pipelines = &painter->pipelines;
    write_instances((Sprite *)(flight->instances.bytes + offset), pass, occluders);
    list_draws(painter, pass, occluders);
    begin_pass(vk, flight->commands,
               occluders->chosen.count ? pipelines->depth_pass : pipelines->pass, target,
               pass->size, pass->background);
    if (pass->sprite_count)
        vk->CmdBindVertexBuffers(flight->commands, 0, 1, &flight->instances.handle, &offset);
    record_draws(painter, flight->commands, pass->size);
    vk->CmdEndRenderPass(flight->commands);
}

bool painter_draw(Painter *painter, const Frame *frame, Flight *flight, const GpuImage *scratch,
                  const GpuImage *picture, Error *error) {
    while (painter->occluders.count < frame->pass_count)
        *array_push(&painter->occluders) = (Occluders){0};
    Occluders *occluders = painter->occluders.items;
    size_t size = 0;
    for (size_t i = 0; i < frame->pass_count; i++) {
        occluders_choose(&occluders[i], &frame->passes[i], painter->textures, painter->depth);
        size += instance_bytes(&frame->passes[i], &occluders[i]);
    }
    if (!buffer_reserve(painter->device, &flight->instances, size,
                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, error))
        return false;

    for (size_t i = 0, offset = 0; i < frame->pass_count; i++) {
        const Pass *pass = &frame->passes[i];
        bool is_screen = pass == frame_screen(frame);
        record_pass(painter, pass, &occluders[i], flight, offset, is_screen ? picture : scratch);
        if (!is_screen)
            textures_copy(painter->textures, flight, scratch, pass->texture,
                          (Rect){pass->x, pass->y, pass->size.width, pass->size.height});
        offset += instance_bytes(pass, &occluders[i]);
    }
    return buffer_flush(painter->device, &flight->instances, size, error);
}

void painter_present(const Painter *painter, const Flight *flight, const PresentPipeline *pipeline,
                     const GpuImage *picture, Size size, const GpuImage *target, Rect viewport) {
    const Functions *vk = painter->device->vk;
    const uint32_t black = 0xff000000;
    begin_pass(vk, flight->commands, pipeline->pass, target, target->size, black);
    Rect shown = rect_intersect(viewport, (Rect){0, 0, target->size.width, target->size.height});
    if (!rect_is_empty(shown)) {
        vk->CmdSetScissor(flight->commands, 0, 1,
                          &(VkRect2D){{shown.x, shown.y}, {shown.width, shown.height}});
        vk->CmdBindPipeline(flight->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
        bind_source(painter->device, flight->commands, picture,
                    &(Constants){.scale = {(float)size.width / viewport.width,
                                           (float)size.height / viewport.height},
                                 .origin = {viewport.x, viewport.y}});
        vk->CmdDraw(flight->commands, 4, 1, 0, 0);
    }
    vk->CmdEndRenderPass(flight->commands);
}
