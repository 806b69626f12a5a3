// The loader, the Vulkan instance with its validation, and the window's surface.
#pragma once

#include <stdatomic.h>

#include "platform/surface.h"
#include "render/vulkan/functions.h"
#include "render/vulkan/gpu.h"

#define VALIDATION_FAILED "Vulkan validation failed; its messages are above"

typedef struct Instance {
    VulkanLoader loader;
    Functions vk;
    VkInstance handle;
    VkSurfaceKHR surface; // null when headless
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint messages; // from validation, which may run on a driver's thread
    unsigned messages_failed_for;
} Instance;

// Here and in the rest of the module, `create` fills in a struct that is all zeros and does not
// move afterwards, and `destroy` accepts it however far `create` got.
bool instance_create(Instance *instance, const Window *window, bool validate, Error *error);
// Ends the process if validation has said something since the last instance_is_valid.
void instance_destroy(Instance *instance);

// False once validation has said anything.
bool instance_is_valid(Instance *instance, Error *error);

// Whether `result` is no error. `action` completes "Vulkan cannot ...".
bool succeeded(VkResult result, const char *action, Error *error);

// `succeeded`, for a call that creates `*handle`. A failure may leave anything there, so this
// makes it null.
#define CREATED(result, handle, action, error)                                                     \
    (succeeded(result, action, error) || (*(handle) = VK_NULL_HANDLE, false))

bool extension_listed(const VkExtensionProperties *list, uint32_t count, const char *name);
