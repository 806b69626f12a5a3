#include "render/vulkan/gpu.h"

#include <assert.h>
#include <string.h>

#include "render/vulkan/painter.h"
#include "render/vulkan/swapchain.h"

typedef struct Gpu {
    Backend backend; // first, so that its pointer is the Gpu's
    Instance instance;
    Device device;
    Flights flights;
    Textures textures;
    Painter painter;
    Pipelines off_screen;
    Swapchain swapchain; // all zeros when headless
    Image picture;       // of the last `render`
    Image unscaled;      // a frame on its way to a viewport of another size
    Buffer read_back;
} Gpu;

// Ends each call: validation can fail one that went well otherwise.
static bool conclude(Gpu *gpu, bool fine, Error *error) {
    return instance_is_valid(&gpu->instance, error) && fine;
}

static bool gpu_write_texture(Backend *backend, const Texture *texture, Rect changed,
                              Error *error) {
    Gpu *gpu = (Gpu *)backend;
    return conclude(gpu, textures_write(&gpu->textures, texture, changed, error), error);
}

static void gpu_drop_texture(Backend *backend, uint32_t id) {
    textures_drop(&((Gpu *)backend)->textures, id);
}

static bool resize_target(Gpu *gpu, Image *target, Size size, Error *error) {
    if (same_size(target->size, size))
        return true;
    const VkPhysicalDeviceLimits *limits = &gpu->device.properties.limits;
    uint32_t widest = MIN(limits->maxFramebufferWidth, limits->maxImageDimension2D);
    uint32_t tallest = MIN(limits->maxFramebufferHeight, limits->maxImageDimension2D);
    if ((uint32_t)size.width > widest || (uint32_t)size.height > tallest)
        return error_set(error, "the frame is %d by %d pixels, but %s draws at most %u by %u",
                         size.width, size.height, gpu->backend.device, widest, tallest);
    flights_retire(&gpu->flights, target);
    ImageOptions options = {
        .format = PIXELS_FORMAT, .size = size, .layers = 1, .pass = gpu->off_screen.pass};
    return image_create(&gpu->device, target, &options, error);
}

static bool render_frame(Gpu *gpu, const Frame *frame, Error *error) {
    Flight *flight = textures_open_flight(&gpu->textures, error);
    if (!flight || !resize_target(gpu, &gpu->picture, frame->size, error) ||
        !painter_prepare(&gpu->painter, frame, flight, &gpu->off_screen, error))
        return false;
    painter_draw(&gpu->painter, &gpu->picture, 0, 0);
    gpu->backend.extra_draw_calls = painter_extra_draws(&gpu->painter);
    return flights_finish(&gpu->flights, error);
}

static bool gpu_render(Backend *backend, const Frame *frame, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    return conclude(gpu, render_frame(gpu, frame, error), error);
}

static void record_read_back(const Gpu *gpu, VkCommandBuffer commands) {
    const Device *device = &gpu->device;
    VkBufferImageCopy copy = {.imageSubresource = image_layers(0, 1),
                              .imageExtent = image_extent(gpu->picture.size)};
    image_change_use(device, commands, &gpu->picture, IMAGE_SAMPLED, IMAGE_COPY_SOURCE);
    device->vk->CmdCopyImageToBuffer(commands, gpu->picture.handle,
                                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, gpu->read_back.handle, 1,
                                     &copy);
    image_change_use(device, commands, &gpu->picture, IMAGE_COPY_SOURCE, IMAGE_SAMPLED);
    // A fence alone does not show the device's writes to the host.
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    device->vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                   VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static bool read_picture(Gpu *gpu, const Pixels *picture, Error *error) {
    Size size = {picture->width, picture->height};
    assert(same_size(size, gpu->picture.size));
    size_t bytes = sizeof(uint32_t) * size.width * size.height;
    Flight *flight = textures_open_flight(&gpu->textures, error);
    if (!flight || !buffer_reserve(&gpu->device, &gpu->read_back, bytes,
                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT, error))
        return false;
    record_read_back(gpu, flight->commands);
    if (!flights_finish(&gpu->flights, error) ||
        !buffer_invalidate(&gpu->device, &gpu->read_back, bytes, error))
        return false;
    pixels_copy(picture,
                &(Pixels){(uint32_t *)gpu->read_back.bytes, size.width, size.height, size.width});
    return true;
}

static bool gpu_read(Backend *backend, const Pixels *picture, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    return conclude(gpu, read_picture(gpu, picture, error), error);
}

// What can fail comes before an image is acquired, since the only way to give one back is to show
// it. Without an image the flight still goes, for its uploads and retired images.
static bool present_frame(Gpu *gpu, const Frame *frame, Rect viewport, Error *error) {
    Pipelines *on_screen = &gpu->swapchain.pipelines;
    bool scaled = !same_size(frame->size, (Size){viewport.width, viewport.height});
    Flight *flight = textures_open_flight(&gpu->textures, error);
    if (!flight)
        return false;
    if (scaled && !(resize_target(gpu, &gpu->unscaled, frame->size, error) &&
                    pipelines_for_scaling(on_screen, error)))
        return false;
    const SwapImage *target = NULL;
    if (!painter_prepare(&gpu->painter, frame, flight, scaled ? &gpu->off_screen : on_screen,
                         error) ||
        !swapchain_acquire(&gpu->swapchain, flight->acquired, &target, error))
        return false;
    gpu->backend.extra_draw_calls = painter_extra_draws(&gpu->painter);
    if (!target)
        return flights_submit(&gpu->flights, VK_NULL_HANDLE, error);

    if (scaled) {
        painter_draw(&gpu->painter, &gpu->unscaled, 0, 0);
        painter_scale(on_screen, flight, &gpu->unscaled, &target->image, viewport);
    } else {
        painter_draw(&gpu->painter, &target->image, viewport.x, viewport.y);
    }
    return flights_submit(&gpu->flights, target->drawn, error) &&
           swapchain_present(&gpu->swapchain, target, error);
}

static bool gpu_present(Backend *backend, const Frame *frame, Rect viewport, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    assert(gpu->swapchain.window);
    return conclude(gpu, present_frame(gpu, frame, viewport, error), error);
}

static void gpu_destroy(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    if (gpu->device.handle) {
        Error ignored; // a lost device is idle too
        device_wait(&gpu->device, &ignored);
        flights_destroy(&gpu->flights);
        textures_destroy(&gpu->textures);
        painter_destroy(&gpu->painter);
        image_destroy(&gpu->device, &gpu->picture);
        image_destroy(&gpu->device, &gpu->unscaled);
        buffer_destroy(&gpu->device, &gpu->read_back);
        pipelines_destroy(&gpu->off_screen);
        swapchain_destroy(&gpu->swapchain);
        device_destroy(&gpu->device);
    }
    instance_destroy(&gpu->instance);
    free(gpu);
}

static bool start(Gpu *gpu, const Window *window, const GpuOptions *options,
                  GpuIntercept *intercept, Error *error) {
    if (!instance_create(&gpu->instance, window, options->validate, error))
        return false;
    if (intercept)
        intercept(&gpu->instance.vk);
    return device_create(&gpu->device, &gpu->instance, options->hardware_only, error) &&
           flights_create(&gpu->flights, &gpu->device, error) &&
           pipelines_create(&gpu->off_screen, &gpu->device, PIXELS_FORMAT,
                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, error) &&
           (!window ||
            swapchain_create(&gpu->swapchain, &gpu->device, window, gpu->instance.surface, error));
}

Backend *gpu_create_intercepted(Window *window, const GpuOptions *options, GpuIntercept *intercept,
                                Error *error) {
    Gpu *gpu = memory_zeroed(1, sizeof *gpu);
    gpu->textures.flights = &gpu->flights;
    gpu->painter.textures = &gpu->textures;
    gpu->painter.depth = options->depth;
    if (!conclude(gpu, start(gpu, window, options, intercept, error), error)) {
        gpu_destroy(&gpu->backend);
        return NULL;
    }
    gpu->backend = (Backend){
        .name = "vulkan",
        .device = gpu->device.properties.deviceName,
        .waits_for_display = window && swapchain_waits_for_display(&gpu->swapchain),
        .shares_cpu = device_is_cpu(&gpu->device),
        .write_texture = gpu_write_texture,
        .drop_texture = gpu_drop_texture,
        .render = gpu_render,
        .read = gpu_read,
        .present = gpu_present,
        .destroy = gpu_destroy,
    };
    return &gpu->backend;
}

Backend *gpu_create(Window *window, const GpuOptions *options, Error *error) {
    return gpu_create_intercepted(window, options, NULL, error);
}

bool gpu_failed_validation(const Error *error) {
    return strcmp(error->message, VALIDATION_FAILED) == 0;
}
