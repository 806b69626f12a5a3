// A Vulkan loader, for SDL_VULKAN_LIBRARY, that passes calls on to the real one and makes some
// fail. Every device poses as a discrete GPU, so that `--backend auto` takes it.
//
//   FAULT_CALL    the one function whose calls count; unset, all that can fail do
//   FAULT_AFTER   a file that must exist before any call counts
//   FAULT_AT      which of those calls fails first, from 1; unset, none does
//   FAULT_RESULT  the VkResult that it gives
//   FAULT_LIVES   later ones fail too, until this many instances have been destroyed
//   FAULT_LOG     a file that gets the name of each call that counts
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

// These take effect although they fail, as a lost device finishes its work by dropping it.
#define EACH_WAITING_CALL(X) X(vkDeviceWaitIdle) X(vkQueuePresentKHR) X(vkWaitForFences)

// clang-format off
#define EACH_OTHER_CALL(X)                                                                         \
    X(vkAcquireNextImageKHR) X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets)               \
    X(vkAllocateMemory) X(vkBeginCommandBuffer) X(vkBindBufferMemory) X(vkBindImageMemory)         \
    X(vkCreateBuffer) X(vkCreateCommandPool) X(vkCreateDescriptorPool)                             \
    X(vkCreateDescriptorSetLayout) X(vkCreateDevice) X(vkCreateFence) X(vkCreateFramebuffer)       \
    X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) X(vkCreateInstance)         \
    X(vkCreatePipelineLayout) X(vkCreateRenderPass) X(vkCreateSampler) X(vkCreateSemaphore)        \
    X(vkCreateShaderModule) X(vkCreateSwapchainKHR) X(vkCreateXcbSurfaceKHR)                       \
    X(vkCreateXlibSurfaceKHR) X(vkEndCommandBuffer) X(vkEnumerateDeviceExtensionProperties)        \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceSurfaceFormatsKHR)           \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR) X(vkGetPhysicalDeviceSurfaceSupportKHR)           \
    X(vkGetSwapchainImagesKHR) X(vkMapMemory) X(vkQueueSubmit)                                     \
    X(vkResetCommandPool) X(vkResetFences)
// clang-format on

// Each takes at most six integers or pointers, which 64-bit x86 and ARM pass in registers, so one
// signature serves them all.
#define PARAMETERS size_t a, size_t b, size_t c, size_t d, size_t e, size_t f
typedef VkResult Call(PARAMETERS);

static long calls, lives_left;

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static bool fails(const char *name) {
    const char *only = getenv("FAULT_CALL"), *log_path = getenv("FAULT_LOG");
    const char *after = getenv("FAULT_AFTER");
    if ((only && strcmp(only, name) != 0) || (after && access(after, F_OK) != 0))
        return false;
    FILE *log = log_path ? fopen(log_path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", name);
        fclose(log);
    }
    if (++calls != setting("FAULT_AT"))
        return lives_left > 0;
    lives_left = setting("FAULT_LIVES");
    return true;
}

#define DEFINE(name, takes_effect)                                                                 \
    static PFN_vkVoidFunction real_##name;                                                         \
    static VkResult faulty_##name(PARAMETERS) {                                                    \
        bool failing = fails(#name);                                                               \
        VkResult result =                                                                          \
            !failing || (takes_effect) ? ((Call *)real_##name)(a, b, c, d, e, f) : VK_SUCCESS;     \
        return failing ? (VkResult)setting("FAULT_RESULT") : result;                               \
    }
#define DEFINE_WAITING(name) DEFINE(name, true)
#define DEFINE_OTHER(name) DEFINE(name, false)
EACH_WAITING_CALL(DEFINE_WAITING)
EACH_OTHER_CALL(DEFINE_OTHER)

static PFN_vkVoidFunction real_vkDestroyInstance, real_vkGetPhysicalDeviceProperties;

static void faulty_vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *host) {
    lives_left--;
    ((PFN_vkDestroyInstance)real_vkDestroyInstance)(instance, host);
}

static void faulty_vkGetPhysicalDeviceProperties(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties) {
    ((PFN_vkGetPhysicalDeviceProperties)real_vkGetPhysicalDeviceProperties)(device, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
    static PFN_vkGetInstanceProcAddr find;
    if (!find)
        *(void **)&find = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    PFN_vkVoidFunction real = find(instance, wanted);
#define ENTRY(name) {#name, &real_##name, (PFN_vkVoidFunction)faulty_##name},
    static const struct {
        const char *name;
        PFN_vkVoidFunction *real, faulty;
    } entries[] = {EACH_WAITING_CALL(ENTRY) EACH_OTHER_CALL(ENTRY) ENTRY(vkDestroyInstance)
                       ENTRY(vkGetPhysicalDeviceProperties)};
    for (size_t i = 0; real && i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i].name, wanted) == 0) {
            *entries[i].real = real;
            return entries[i].faulty;
        }
    }
    return real;
}
