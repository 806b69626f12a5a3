#include "render/vulkan/functions.h"

#include <string.h>

// The loader's dispatch costs a jump for each call, and no call is made per sprite.
void functions_load(Functions *vk, PFN_vkGetInstanceProcAddr find, VkInstance instance) {
#define LOAD(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
    EACH_FUNCTION(LOAD)
#undef LOAD
}

static const char *cause(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of graphics memory";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window's surface was lost";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
    default: return "the driver failed";
    }
}

bool succeeded(VkResult result, const char *action, Error *error) {
    return result >= VK_SUCCESS ||
           error_set(error, "Vulkan cannot %s: %s (VkResult %d)", action, cause(result), result);
}

bool extension_listed(const VkExtensionProperties *list, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0)
            return true;
    return false;
}
