#include "vulkan/painter.h"

#include <string.h>

static const uint32_t BLACK = 0xff000000, WHITE = 0xffffffff;

void painter_destroy(Painter *painter) {
    array_free(&painter->batch_pipelines);
}

static uint32_t sprite_features(const Sprite *sprite) {
    bool stretched = sprite->u.step_x != 1 << sprite->u_shift || sprite->u.step_y != 0 ||
                     sprite->v.step_y != 1 << sprite->v_shift || sprite->v.step_x != 0;
    return sprite->flags | (sprite->tint != WHITE ? FEATURE_TINTED : 0) |
           (stretched ? FEATURE_STRETCHED : 0);
}

// A CPU device runs both sides of every branch, so it gains from a pipeline without the features
// that go unused. A GPU skips them, and is better off with no pause to compile one in mid-game.
static uint32_t batch_features(const Painter *painter, const Batch *batch) {
    uint32_t features = batch->multiply ? SPRITE_MULTIPLY : 0;
    if (!device_is_cpu(painter->pipelines->device))
        return features | ((FEATURE_COMBINATIONS - 1) & ~SPRITE_MULTIPLY);
    if (textures_get(painter->textures, batch->texture)->image.layers > 1)
        features |= FEATURE_TILED;
    const Sprite *sprites = painter->frame->sprites + batch->first;
    for (uint32_t i = 0; i < batch->count; i++)
        features |= sprite_features(&sprites[i]);
    return features;
}

bool painter_prepare(Painter *painter, const Frame *frame, Flight *flight, Pipelines *pipelines,
                     Error *error) {
    painter->frame = frame;
    painter->flight = flight;
    painter->pipelines = pipelines;
    array_resize(&painter->batch_pipelines, frame->batch_count);
    for (size_t i = 0; i < frame->batch_count; i++) {
        uint32_t features = batch_features(painter, &frame->batches[i]);
        painter->batch_pipelines.items[i] = pipelines_for_sprites(pipelines, features, error);
        if (!painter->batch_pipelines.items[i])
            return false;
    }
    size_t size = frame->sprite_count * sizeof(Sprite);
    if (!buffer_reserve(pipelines->device, &flight->instances, size,
                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, error))
        return false;
    if (size)
        memcpy(flight->instances.bytes, frame->sprites, size);
    return buffer_flush(pipelines->device, &flight->instances, size, error);
}

static VkClearValue clear_value(uint32_t color) {
    return (VkClearValue){.color.float32 = {(color >> 16 & 255) / 255.f, (color >> 8 & 255) / 255.f,
                                            (color & 255) / 255.f, (color >> 24) / 255.f}};
}

// Begins the pass with `background` in `area` and black around it, and confines drawing to `area`.
// False if none of that is in the target.
static bool begin_pass(const Pipelines *pipelines, VkCommandBuffer commands, const Image *target,
                       Rect area, uint32_t background) {
    const Functions *vk = pipelines->device->vk;
    Size size = target->size;
    Rect shown = rect_intersect(area, (Rect){0, 0, size.width, size.height});
    bool fills = same_size((Size){shown.width, shown.height}, size);
    VkClearValue first_color = clear_value(fills ? background : BLACK);
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pipelines->pass,
                                   .framebuffer = target->framebuffer,
                                   .renderArea.extent = {size.width, size.height},
                                   .clearValueCount = 1,
                                   .pClearValues = &first_color};
    vk->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (rect_is_empty(shown))
        return false;

    VkRect2D scissor = {{shown.x, shown.y}, {shown.width, shown.height}};
    vk->CmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, size.width, size.height, 0, 1});
    vk->CmdSetScissor(commands, 0, 1, &scissor);
    if (!fills && background != BLACK) {
        VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, clear_value(background)};
        vk->CmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){scissor, 0, 1});
    }
    return true;
}

static void bind_source(const Pipelines *pipelines, VkCommandBuffer commands, const Image *source,
                        const Constants *constants) {
    const Functions *vk = pipelines->device->vk;
    vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->layout, 0, 1,
                              &source->descriptor, 0, NULL);
    vk->CmdPushConstants(commands, pipelines->layout, CONSTANT_STAGES, 0, sizeof *constants,
                         constants);
}

static Constants orthographic(Size target, int x, int y) {
    float across = 2.f / target.width, down = 2.f / target.height;
    return (Constants){
        .view_projection = {{across}, {0, down}, {0, 0, 1}, {x * across - 1, y * down - 1, 0, 1}},
        .origin = {x, y},
    };
}

static void draw_batches(const Painter *painter, Constants constants) {
    const Functions *vk = painter->pipelines->device->vk;
    VkCommandBuffer commands = painter->flight->commands;
    const VkPipeline *pipelines = painter->batch_pipelines.items;
    const Batch *batches = painter->frame->batches;
    vk->CmdBindVertexBuffers(commands, 0, 1, &painter->flight->instances.handle,
                             &(VkDeviceSize){0});
    for (size_t i = 0; i < painter->frame->batch_count; i++) {
        if (i == 0 || pipelines[i] != pipelines[i - 1])
            vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[i]);
        if (i == 0 || batches[i].texture != batches[i - 1].texture) {
            const TiledTexture *texture = textures_get(painter->textures, batches[i].texture);
            constants.tile_columns = texture->columns;
            bind_source(painter->pipelines, commands, &texture->image, &constants);
        }
        vk->CmdDraw(commands, 4, batches[i].count, 0, batches[i].first);
    }
}

void painter_draw(const Painter *painter, const Image *target, int x, int y) {
    const Frame *frame = painter->frame;
    VkCommandBuffer commands = painter->flight->commands;
    Rect area = {x, y, frame->size.width, frame->size.height};
    if (begin_pass(painter->pipelines, commands, target, area, frame->background))
        draw_batches(painter, orthographic(target->size, x, y));
    painter->pipelines->device->vk->CmdEndRenderPass(commands);
}

void painter_scale(const Pipelines *pipelines, const Flight *flight, const Image *source,
                   const Image *target, Rect viewport) {
    const Functions *vk = pipelines->device->vk;
    if (begin_pass(pipelines, flight->commands, target, viewport, BLACK)) {
        Constants constants = {.origin = {viewport.x, viewport.y},
                               .shrink = {(float)source->size.width / viewport.width,
                                          (float)source->size.height / viewport.height}};
        vk->CmdBindPipeline(flight->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->scale);
        bind_source(pipelines, flight->commands, source, &constants);
        vk->CmdDraw(flight->commands, 4, 1, 0, 0);
    }
    vk->CmdEndRenderPass(flight->commands);
}
