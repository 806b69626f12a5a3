// The choice of a GPU, and the logical device with its one queue.
#pragma once

#include "base/memory.h"
#include "render/vulkan/instance.h"

// The push constants. shaders/constants.glsl mirrors and explains them.
typedef struct Constants {
    float scale[2];
    int32_t origin[2];
    int32_t tile_size[2];
    int32_t tile_columns;
} Constants;

enum { CONSTANT_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

typedef struct Device {
    const Functions *vk;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool waits_for_presents; // has VK_KHR_present_wait
    VkDevice handle;
    uint32_t queue_family; // draws, and presents if there is a surface
    VkQueue queue;
    VkSampler sampler;
    VkDescriptorSetLayout image_layout; // every draw reads one image
    VkPipelineLayout layout;
} Device;

// Calls vkCreateKind.
#define DEVICE_CREATE(device, Kind, info, object, error)                                           \
    CREATED((device)->vk->Create##Kind((device)->handle, info, NULL, object), object,              \
            "create a Vk" #Kind, error)

typedef ARRAY(Device) Devices;

// Those to try, in order, each ready for device_open. The loader's order is the player's choice, so
// it is kept, with devices on the CPU last. False when there are none.
bool devices_list(Devices *devices, const Instance *instance, const GpuOptions *options,
                  Error *error);
bool device_open(Device *device, const Instance *instance, Error *error);
void device_destroy(Device *device);

bool device_is_cpu(const Device *device);
bool device_wait(const Device *device, Error *error);
bool device_create_semaphore(const Device *device, VkSemaphore *semaphore, Error *error);
