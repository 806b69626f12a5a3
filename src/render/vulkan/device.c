#include "render/vulkan/device.h"

#include "base/memory.h"

static const char *const PORTABILITY_SUBSET = "VK_KHR_portability_subset";

bool device_is_cpu(const Device *device) {
    return device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static int rank(const Device *device) {
    switch (device->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 0;
    default: return 1;
    }
}

static bool offers(const Device *device, const char *extension) {
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        device->vk->EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    enumerate(device->physical, NULL, &count, NULL);
    VkExtensionProperties *list = memory_zeroed(count, sizeof *list);
    bool offered = enumerate(device->physical, NULL, &count, list) >= 0 &&
                   extension_listed(list, count, extension);
    free(list);
    return offered;
}

static bool presents(const Device *device, uint32_t family, VkSurfaceKHR surface) {
    VkBool32 supported = VK_FALSE;
    VkResult result = device->vk->GetPhysicalDeviceSurfaceSupportKHR(device->physical, family,
                                                                     surface, &supported);
    return result == VK_SUCCESS && supported && offers(device, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
}

static bool find_queue_family(Device *device, VkSurfaceKHR surface) {
    uint32_t count = 0, family = 0;
    device->vk->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, NULL);
    VkQueueFamilyProperties *families = memory_zeroed(count, sizeof *families);
    device->vk->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT &&
                               (!surface || presents(device, family, surface))))
        family++;
    free(families);
    device->queue_family = family;
    return family < count;
}

static bool is_usable(Device *device, VkSurfaceKHR surface, bool hardware_only, Error *error) {
    const char *name = device->properties.deviceName;
    if (hardware_only && device_is_cpu(device))
        return error_set(error, "there is no hardware Vulkan device, only %s on the CPU", name);
    return find_queue_family(device, surface) ||
           error_set(error, "the Vulkan device %s cannot %s", name,
                     surface ? "present to the window" : "draw");
}

// Where none is usable, the error is about the one that would have been preferred.
static bool choose(Device *device, const Instance *instance, bool hardware_only, Error *error) {
    uint32_t count = 0;
    instance->vk.EnumeratePhysicalDevices(instance->handle, &count, NULL);
    VkPhysicalDevice *found = memory_zeroed(count, sizeof(VkPhysicalDevice));
    if (instance->vk.EnumeratePhysicalDevices(instance->handle, &count, found) < 0)
        count = 0;
    error_set(error, "there is no Vulkan driver for this computer's graphics");
    int best_refused = -1;
    for (uint32_t i = 0; i < count; i++) {
        Device candidate = {.vk = &instance->vk, .physical = found[i]};
        candidate.vk->GetPhysicalDeviceProperties(found[i], &candidate.properties);
        Error reason;
        if (is_usable(&candidate, instance->surface, hardware_only, &reason)) {
            if (!device->physical || rank(&candidate) > rank(device))
                *device = candidate;
        } else if (rank(&candidate) > best_refused) {
            best_refused = rank(&candidate);
            *error = reason;
        }
    }
    free(found);
    return device->physical;
}

// Only a CPU device is known to gain from points.
static int max_point_px(const Device *device) {
    VkPhysicalDeviceFeatures offered;
    device->vk->GetPhysicalDeviceFeatures(device->physical, &offered);
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    return device_is_cpu(device) && offered.largePoints ? (int)limits->pointSizeRange[1] : 0;
}

static bool create_handle(Device *device, bool presenting, Error *error) {
    const char *extensions[2];
    uint32_t extension_count = 0;
    if (presenting)
        extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (offers(device, PORTABILITY_SUBSET))
        extensions[extension_count++] = PORTABILITY_SUBSET;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    device->max_point_px = max_point_px(device);
    VkPhysicalDeviceFeatures features = {.largePoints = device->max_point_px > 0};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &features};
    if (!CREATED(device->vk->CreateDevice(device->physical, &info, NULL, &device->handle),
                 &device->handle, "open the device", error))
        return false;
    device->vk->GetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
    device->vk->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    return true;
}

// The shaders only fetch texels, but Vulkan 1.0's GLSL wants a sampler for that too.
static bool create_image_layout(Device *device, Error *error) {
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkDescriptorSetLayoutBinding binding = {
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .descriptorCount = 1,
        .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT,
        .pImmutableSamplers = &device->sampler,
    };
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding,
    };
    return DEVICE_CREATE(device, Sampler, &sampler, &device->sampler, error) &&
           DEVICE_CREATE(device, DescriptorSetLayout, &layout, &device->image_layout, error);
}

bool device_create(Device *device, const Instance *instance, bool hardware_only, Error *error) {
    return choose(device, instance, hardware_only, error) &&
           create_handle(device, instance->surface, error) && create_image_layout(device, error);
}

void device_destroy(Device *device) {
    if (!device->handle)
        return;
    device->vk->DestroyDescriptorSetLayout(device->handle, device->image_layout, NULL);
    device->vk->DestroySampler(device->handle, device->sampler, NULL);
    device->vk->DestroyDevice(device->handle, NULL);
}

bool device_wait(const Device *device, Error *error) {
    return succeeded(device->vk->DeviceWaitIdle(device->handle), "finish drawing", error);
}

bool device_create_semaphore(const Device *device, VkSemaphore *semaphore, Error *error) {
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return DEVICE_CREATE(device, Semaphore, &info, semaphore, error);
}
