#include "render/vulkan/painter.h"

#include <string.h>

static const uint32_t BLACK = 0xff000000, WHITE = 0xffffffff;

void painter_destroy(Painter *painter) {
    occluders_destroy(&painter->occluders);
    array_free(&painter->draws);
}

static uint32_t sprite_features(const Sprite *sprite) {
    bool stretched = sprite->u.step_x != 1 << sprite->u_shift || sprite->u.step_y != 0 ||
                     sprite->v.step_y != 1 << sprite->v_shift || sprite->v.step_x != 0;
    return sprite->flags | (sprite->tint != WHITE ? FEATURE_TINTED : 0) |
           (stretched ? FEATURE_STRETCHED : 0);
}

// Lavapipe fills a point as one rectangle. A quad costs it three more vertices, and shades the
// blocks along its diagonal twice. A point shades more pixels unless the sprite is square.
static bool suit_points(const Device *device, const Sprite *sprites, uint32_t count) {
    enum { VERTICES_PX = 64, DIAGONAL_WIDTH_PX = 8 };
    double saved_px = 0;
    for (const Sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        int side = MAX(sprite->right - sprite->left, sprite->bottom - sprite->top);
        if (side > device->max_point_px)
            return false;
        saved_px +=
            sprite_drawn_px(sprite) + (float)(VERTICES_PX + (DIAGONAL_WIDTH_PX - side) * side);
    }
    return saved_px > 0;
}

// A CPU device runs both sides of every branch, so it gains from a pipeline without the features
// that go unused. A GPU skips them, and is better off with no pause to compile one in mid-game.
static uint32_t batch_features(const Painter *painter, const Batch *batch) {
    uint32_t features = batch->multiply ? SPRITE_MULTIPLY : 0;
    if (!device_is_cpu(painter->pipelines->device))
        return features | ((FEATURE_OCCLUDING - 1) & ~SPRITE_MULTIPLY);
    if (textures_get(painter->textures, batch->texture)->image.layers > 1)
        features |= FEATURE_TILED;
    const Sprite *instances = (const Sprite *)painter->flight->instances.bytes + batch->first;
    for (uint32_t i = 0; i < batch->count; i++)
        features |= sprite_features(&instances[i]);
    return features |
           (suit_points(painter->pipelines->device, instances, batch->count) ? FEATURE_POINTS : 0);
}

static bool add_draw(Painter *painter, Batch batch, uint32_t depth_features, Error *error) {
    uint32_t features = batch_features(painter, &batch) | depth_features;
    VkPipeline pipeline = pipelines_for_sprites(painter->pipelines, features, error);
    *array_push(&painter->draws) = (Draw){batch, pipeline, features & FEATURE_POINTS};
    return pipeline != VK_NULL_HANDLE;
}

// The occluders' instances come after the frame's.
static bool add_draws(Painter *painter, Error *error) {
    const Frame *frame = painter->frame;
    const uint32_t *chosen = painter->occluders.chosen.items;
    uint32_t count = painter->occluders.chosen.count;
    painter->draws.count = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t texture = frame->sprites[chosen[first]].texture;
        while (end < count && frame->sprites[chosen[end]].texture == texture)
            end++;
        Batch batch = {frame->sprite_count + first, end - first, texture, false};
        if (!add_draw(painter, batch, FEATURE_OCCLUDING | FEATURE_TESTED, error))
            return false;
    }
    for (size_t i = 0; i < frame->batch_count; i++)
        if (!add_draw(painter, frame->batches[i], count ? FEATURE_TESTED : 0, error))
            return false;
    return true;
}

// An instance has no use for its texture's id, and carries its depth there.
static Sprite at_depth(Sprite sprite, size_t depth) {
    sprite.texture = (uint16_t)depth;
    return sprite;
}

// Occluders lie at the odd depths. Any sprite, an occluder's second instance too, lies just behind
// the last occluder that is not behind it, so no test has to tell equal depths apart.
static void write_with_depths(Sprite *instances, const Frame *frame, const Occluders *occluders) {
    size_t passed = 0;
    for (size_t i = frame->sprite_count; i-- > 0;) {
        if (passed < occluders->chosen.count && occluders->chosen.items[passed] == i) {
            instances[frame->sprite_count + passed] = at_depth(frame->sprites[i], 2 * passed + 1);
            passed++;
        }
        instances[i] = at_depth(frame->sprites[i], 2 * passed);
    }
}

bool painter_prepare(Painter *painter, const Frame *frame, Flight *flight, Pipelines *pipelines,
                     Error *error) {
    painter->frame = frame;
    painter->flight = flight;
    painter->pipelines = pipelines;
    occluders_choose(&painter->occluders, frame, painter->textures, painter->depth);
    size_t size = (frame->sprite_count + painter->occluders.chosen.count) * sizeof(Sprite);
    if (!buffer_reserve(pipelines->device, &flight->instances, size,
                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, error))
        return false;
    if (painter->occluders.chosen.count)
        write_with_depths((Sprite *)flight->instances.bytes, frame, &painter->occluders);
    else if (size)
        memcpy(flight->instances.bytes, frame->sprites, size);
    return add_draws(painter, error) &&
           buffer_flush(pipelines->device, &flight->instances, size, error);
}

size_t painter_extra_draws(const Painter *painter) {
    return painter->draws.count - painter->frame->batch_count;
}

static VkClearValue clear_value(uint32_t color) {
    return (VkClearValue){.color.float32 = {(color >> 16 & 255) / 255.f, (color >> 8 & 255) / 255.f,
                                            (color & 255) / 255.f, (color >> 24) / 255.f}};
}

// Begins the pass with `background` in `area` and black around it, and confines drawing to `area`.
// False if none of that is in the target.
static bool begin_pass(const Pipelines *pipelines, VkRenderPass pass, VkCommandBuffer commands,
                       const Image *target, Rect area, uint32_t background) {
    const Functions *vk = pipelines->device->vk;
    Size size = target->size;
    Rect shown = rect_intersect(area, (Rect){0, 0, size.width, size.height});
    bool fills = same_size((Size){shown.width, shown.height}, size);
    VkClearValue clears[] = {clear_value(fills ? background : BLACK), {.depthStencil.depth = 1}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = target->framebuffer,
                                   .renderArea.extent = {size.width, size.height},
                                   .clearValueCount = COUNT_OF(clears),
                                   .pClearValues = clears};
    vk->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (rect_is_empty(shown))
        return false;

    VkRect2D scissor = {{shown.x, shown.y}, {shown.width, shown.height}};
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

static void set_viewport(const Pipelines *pipelines, VkCommandBuffer commands, Rect rect) {
    VkViewport viewport = {rect.x, rect.y, rect.width, rect.height, 0, 1};
    pipelines->device->vk->CmdSetViewport(commands, 0, 1, &viewport);
}

static Constants orthographic(Rect area) {
    return (Constants){
        .view_projection = {{2.f / area.width}, {0, 2.f / area.height}, {0, 0, 1}, {-1, -1, 0, 1}},
        .origin = {area.x, area.y},
    };
}

static void draw_batches(const Painter *painter, Constants constants) {
    const Functions *vk = painter->pipelines->device->vk;
    VkCommandBuffer commands = painter->flight->commands;
    const Draw *draws = painter->draws.items;
    vk->CmdBindVertexBuffers(commands, 0, 1, &painter->flight->instances.handle,
                             &(VkDeviceSize){0});
    for (size_t i = 0; i < painter->draws.count; i++) {
        const Batch *batch = &draws[i].batch;
        if (i == 0 || draws[i].pipeline != draws[i - 1].pipeline)
            vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draws[i].pipeline);
        if (i == 0 || batch->texture != draws[i - 1].batch.texture) {
            const TiledTexture *texture = textures_get(painter->textures, batch->texture);
            constants.tile_columns = texture->columns;
            bind_source(painter->pipelines, commands, &texture->image, &constants);
        }
        if (draws[i].points)
            vk->CmdDraw(commands, batch->count, 1, batch->first, 0);
        else
            vk->CmdDraw(commands, 4, batch->count, 0, batch->first);
    }
}

void painter_draw(const Painter *painter, const Image *target, int x, int y) {
    const Frame *frame = painter->frame;
    VkCommandBuffer commands = painter->flight->commands;
    Rect area = {x, y, frame->size.width, frame->size.height};
    const Pipelines *pipelines = painter->pipelines;
    VkRenderPass pass = painter->occluders.chosen.count ? pipelines->depth_pass : pipelines->pass;
    if (begin_pass(pipelines, pass, commands, target, area, frame->background)) {
        // The whole frame, since a point whose centre is outside the viewport is not drawn.
        set_viewport(pipelines, commands, area);
        draw_batches(painter, orthographic(area));
    }
    pipelines->device->vk->CmdEndRenderPass(commands);
}

void painter_scale(const Pipelines *pipelines, const Flight *flight, const Image *source,
                   const Image *target, Rect viewport) {
    const Functions *vk = pipelines->device->vk;
    if (begin_pass(pipelines, pipelines->pass, flight->commands, target, viewport, BLACK)) {
        Constants constants = {.origin = {viewport.x, viewport.y},
                               .shrink = {(float)source->size.width / viewport.width,
                                          (float)source->size.height / viewport.height}};
        set_viewport(pipelines, flight->commands,
                     (Rect){0, 0, target->size.width, target->size.height});
        vk->CmdBindPipeline(flight->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->scale);
        bind_source(pipelines, flight->commands, source, &constants);
        vk->CmdDraw(flight->commands, 4, 1, 0, 0);
    }
    vk->CmdEndRenderPass(flight->commands);
}
