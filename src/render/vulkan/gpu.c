#include "render/vulkan/gpu.h"

#include <assert.h>
#include <string.h>

#include "render/vulkan/encoder.h"
#include "render/vulkan/swapchain.h"

typedef struct Gpu {
    Backend backend; // first, so that its pointer is the Gpu's
    Instance instance;
    Device device;
    Submissions submissions;
    Textures textures;
    Encoder encoder;
    Swapchain swapchain; // all zeros when headless
    GpuImage scratch;    // each other pass, on its way to a texture or the window
    GpuImage picture;    // holds that of the last `render`
    Size picture_size;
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

static bool grow_target(Gpu *gpu, GpuImage *target, Size size, Error *error) {
    Size grown = {MAX(size.width, target->size.width), MAX(size.height, target->size.height)};
    if (same_size(grown, target->size))
        return true;
    const VkPhysicalDeviceLimits *limits = &gpu->device.properties.limits;
    uint32_t widest = MIN(limits->maxFramebufferWidth, limits->maxImageDimension2D);
    uint32_t tallest = MIN(limits->maxFramebufferHeight, limits->maxImageDimension2D);
    if ((uint32_t)size.width > widest || (uint32_t)size.height > tallest)
        return error_set(error, "the frame is %d by %d pixels, but %s draws at most %u by %u",
                         size.width, size.height, gpu->backend.device, widest, tallest);
    submissions_retire(&gpu->submissions, target);
    ImageOptions options = {
        .format = PIXELS_FORMAT, .size = grown, .layers = 1, .pass = gpu->encoder.pipelines.pass};
    return image_create(&gpu->device, target, &options, error);
}

// Gives the submission that holds the commands, or NULL.
static Submission *record_frame(Gpu *gpu, const Frame *frame, GpuImage *picture, Error *error) {
    Submission *submission = textures_open_submission(&gpu->textures, error);
    textures_end_frame(&gpu->textures);
    const Pass *screen = frame_screen(frame);
    for (const Pass *pass = frame->passes; submission && pass <= screen; pass++)
        if (!grow_target(gpu, pass == screen ? picture : &gpu->scratch, pass->size, error))
            return NULL;
    if (!submission ||
        !encoder_draw(&gpu->encoder, frame, submission, &gpu->scratch, picture, error))
        return NULL;
    gpu->backend.extra_draw_calls = gpu->encoder.draw_calls - screen->batch_count;
    return submission;
}

static bool gpu_render(Backend *backend, const Frame *frame, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    gpu->picture_size = frame_screen(frame)->size;
    bool fine = record_frame(gpu, frame, &gpu->picture, error) &&
                submissions_finish(&gpu->submissions, error);
    return conclude(gpu, fine, error);
}

static void record_read_back(const Gpu *gpu, VkCommandBuffer commands) {
    const Device *device = &gpu->device;
    VkBufferImageCopy copy = {.imageSubresource = image_layers(0, 1),
                              .imageExtent = image_extent(gpu->picture_size)};
    image_change_use(device, commands, &gpu->picture, IMAGE_SAMPLED, IMAGE_COPY_SOURCE);
    device->vk->CmdCopyImageToBuffer(commands, gpu->picture.color.handle,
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

static bool gpu_read(Backend *backend, const Pixels *picture, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    Size size = {picture->width, picture->height};
    assert(same_size(size, gpu->picture_size));
    size_t bytes = sizeof(uint32_t) * size.width * size.height;
    Submission *submission = textures_open_submission(&gpu->textures, error);
    if (!submission || !buffer_reserve(&gpu->device, &gpu->read_back, bytes,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT, error))
        return conclude(gpu, false, error);
    record_read_back(gpu, submission->commands);
    bool fine = submissions_finish(&gpu->submissions, error);
    if (fine)
        pixels_copy(picture, &(Pixels){(uint32_t *)gpu->read_back.bytes, size.width, size.height,
                                       size.width});
    return conclude(gpu, fine, error);
}

// What can fail comes before an image is acquired, since the only way to give one back is to show
// it. Without an image the commands are still submitted, for their uploads and retired images.
static bool gpu_present(Backend *backend, const Frame *frame, Rect viewport, Error *error) {
    Gpu *gpu = (Gpu *)backend;
    assert(gpu->swapchain.window);
    const Submission *submission = record_frame(gpu, frame, &gpu->scratch, error);
    const SwapImage *target = NULL;
    if (!submission || !swapchain_acquire(&gpu->swapchain, submission->acquired, &target, error))
        return conclude(gpu, false, error);
    if (target)
        encoder_present(&gpu->encoder, submission, &gpu->swapchain.pipeline, &gpu->scratch,
                        frame_screen(frame)->size, &target->image, viewport);
    bool fine =
        submissions_submit(&gpu->submissions, target ? target->drawn : VK_NULL_HANDLE, error) &&
        (!target || swapchain_present(&gpu->swapchain, target, error));
    return conclude(gpu, fine, error);
}

static void close_device(Gpu *gpu) {
    if (!gpu->device.handle)
        return;
    Error ignored; // a lost device is idle too
    device_wait(&gpu->device, &ignored);
    submissions_destroy(&gpu->submissions);
    textures_destroy(&gpu->textures);
    encoder_destroy(&gpu->encoder);
    image_destroy(&gpu->device, &gpu->picture);
    image_destroy(&gpu->device, &gpu->scratch);
    buffer_destroy(&gpu->device, &gpu->read_back);
    swapchain_destroy(&gpu->swapchain);
    device_destroy(&gpu->device);
}

static void gpu_destroy(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    close_device(gpu);
    instance_destroy(&gpu->instance);
    free(gpu);
}

static bool open_device(Gpu *gpu, const Device *device, const Window *window, GpuDepth depth,
                        Error *error) {
    close_device(gpu);
    gpu->device = *device;
    gpu->submissions = (Submissions){0};
    gpu->swapchain = (Swapchain){0};
    gpu->encoder = (Encoder){.device = &gpu->device, .textures = &gpu->textures, .depth = depth};
    return device_open(&gpu->device, &gpu->instance, error) &&
           submissions_create(&gpu->submissions, &gpu->device, error) &&
           (!window || swapchain_create(&gpu->swapchain, &gpu->device, window,
                                        gpu->instance.surface, error)) &&
           sprite_pipelines_create(&gpu->encoder.pipelines, &gpu->device, error);
}

// Where no device works, the error is the first one's.
static bool start(Gpu *gpu, const Window *window, const GpuOptions *options, Error *error) {
    if (!instance_create(&gpu->instance, window, options->validate, error))
        return false;
    if (options->intercept)
        options->intercept(&gpu->instance.vk);
    Devices devices = {0};
    bool listed = devices_list(&devices, &gpu->instance, options, error), opened = false;
    for (size_t i = 0; listed && !opened && i < devices.count; i++)
        opened =
            open_device(gpu, &devices.items[i], window, options->depth, i ? &(Error){""} : error);
    array_free(&devices);
    return opened;
}

Backend *gpu_create(Window *window, const GpuOptions *options, Error *error) {
    Gpu *gpu = memory_zeroed(1, sizeof *gpu);
    gpu->textures.submissions = &gpu->submissions;
    if (!conclude(gpu, start(gpu, window, options, error), error)) {
        gpu_destroy(&gpu->backend);
        return NULL;
    }
    gpu->backend = (Backend){
        .name = "vulkan",
        .device = gpu->device.properties.deviceName,
        .waits_for_display = window && swapchain_waits_for_display(&gpu->swapchain),
        .draws_into_textures = true,
        .write_texture = gpu_write_texture,
        .drop_texture = gpu_drop_texture,
        .render = gpu_render,
        .read = gpu_read,
        .present = gpu_present,
        .destroy = gpu_destroy,
    };
    return &gpu->backend;
}

bool gpu_failed_validation(const Error *error) {
    return strcmp(error->message, VALIDATION_FAILED) == 0;
}
