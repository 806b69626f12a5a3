// The choice of a GPU, and the logical device with its one queue.
#pragma once

#include "render/vulkan/instance.h"

typedef struct Device {
    const Functions *vk;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    int max_point_px; // 0 unless sprites may be drawn as points
    VkDevice handle;
    uint32_t queue_family; // draws, and presents if there is a surface
    VkQueue queue;
    VkSampler sampler;
    VkDescriptorSetLayout image_layout; // every draw reads one image
} Device;

// Calls vkCreateKind.
#define DEVICE_CREATE(device, Kind, info, object, error)                                           \
    CREATED((device)->vk->Create##Kind((device)->handle, info, NULL, object), object,              \
            "create a Vk" #Kind, error)

// Prefers a discrete GPU, then an integrated one.
bool device_create(Device *device, const Instance *instance, bool hardware_only, Error *error);
void device_destroy(Device *device);

bool device_is_cpu(const Device *device);
bool device_wait(const Device *device, Error *error);
bool device_create_semaphore(const Device *device, VkSemaphore *semaphore, Error *error);
