// Buffers that the host maps and images that shaders read, each with memory of its own. A function
// that creates one leaves it all zeros on failure, and destroying that does nothing.
#pragma once

#include "render/vulkan/device.h"

// The bytes of a little-endian 0xAARRGGBB word. Every device can sample it and blend into it.
#define PIXELS_FORMAT VK_FORMAT_B8G8R8A8_UNORM
// The one depth format that every device can draw to.
#define DEPTH_FORMAT VK_FORMAT_D16_UNORM

// Its memory is coherent, which every device offers for a buffer, so nothing is ever flushed.
typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    uint8_t *bytes;
} Buffer;

// An image with its memory and its one view.
typedef struct ImageStorage {
    VkImage handle;
    VkDeviceMemory memory; // null for an image that a swapchain owns
    VkImageView view;
} ImageStorage;

typedef struct GpuImage {
    ImageStorage color;
    bool borrowed; // from a swapchain, and so without descriptor or depth buffer
    VkDescriptorPool pool;
    VkDescriptorSet descriptor;
    VkFramebuffer framebuffer; // null unless it is drawn to
    ImageStorage depth;        // likewise
    Size size;
    uint32_t layers;
} GpuImage;

typedef struct ImageOptions {
    VkFormat format;
    Size size;
    uint32_t layers;
    VkRenderPass pass; // that draws to it, if any
    VkImage borrowed;  // from a swapchain
} ImageOptions;

// Between commands an image that has contents is IMAGE_SAMPLED.
typedef enum ImageUse {
    IMAGE_NEW,
    IMAGE_SAMPLED,
    IMAGE_COPY_SOURCE,
    IMAGE_COPY_TARGET,
} ImageUse;

// Makes room for `size` bytes, losing the contents if it has to grow. The device is done with it.
bool buffer_reserve(const Device *device, Buffer *buffer, size_t size, VkBufferUsageFlags usage,
                    Error *error);
void buffer_destroy(const Device *device, Buffer *buffer);

bool image_create(const Device *device, GpuImage *image, const ImageOptions *options, Error *error);
void image_destroy(const Device *device, GpuImage *image);
// Records the barrier between two uses.
void image_change_use(const Device *device, VkCommandBuffer commands, const GpuImage *image,
                      ImageUse from, ImageUse to);

static inline VkExtent3D image_extent(Size size) {
    return (VkExtent3D){size.width, size.height, 1};
}

static inline VkImageSubresourceLayers image_layers(uint32_t first, uint32_t count) {
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, first, count};
}
