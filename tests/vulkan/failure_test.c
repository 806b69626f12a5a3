// What is said when Vulkan is missing or fails, and that validation catches real mistakes.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "vulkan/rig.h"

static void assert_refused_without(const char *variable, const char *text) {
    char *before = getenv(variable) ? memory_copy_string(getenv(variable)) : NULL;
    setenv(variable, "/nonexistent", 1);
    assert_refused(rig_try_backend(NULL, NULL, false, &error), text);
    if (before)
        setenv(variable, before, 1);
    else
        unsetenv(variable);
    free(before);
}

TEST(what_is_missing_is_named) {
    assert_refused_without("SDL_VULKAN_LIBRARY", "no Vulkan loader");
    assert_refused_without("VK_DRIVER_FILES", "no Vulkan driver");
    assert_refused_without("VK_LAYER_PATH", "VK_LAYER_KHRONOS_validation is not installed");
}

// The first real device is listed once for each of `posing`, and takes those types in turn.
static struct {
    const VkPhysicalDeviceType *types;
    uint32_t count, asked, broken; // so many fail to open
} posing;

static VKAPI_ATTR VkResult VKAPI_CALL list_posers(VkInstance instance, uint32_t *count,
                                                  VkPhysicalDevice *devices) {
    for (uint32_t i = 0; devices && i < posing.count; i++)
        real.EnumeratePhysicalDevices(instance, &(uint32_t){1}, &devices[i]);
    *count = posing.count;
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL describe_poser(VkPhysicalDevice device,
                                                 VkPhysicalDeviceProperties *properties) {
    real.GetPhysicalDeviceProperties(device, properties);
    snprintf(properties->deviceName, sizeof properties->deviceName, "poser %u", posing.asked);
    properties->deviceType = posing.types[posing.asked++];
}

static VKAPI_ATTR VkResult VKAPI_CALL open_poser(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *host,
                                                 VkDevice *device) {
    if (posing.broken == 0)
        return real.CreateDevice(physical, info, host, device);
    posing.broken--;
    return VK_ERROR_INITIALIZATION_FAILED;
}

static void pose(Functions *vk) {
    real = *vk;
    vk->CreateDevice = open_poser;
    posing.asked = 0;
    vk->EnumeratePhysicalDevices = list_posers;
    vk->GetPhysicalDeviceProperties = describe_poser;
}

TEST(devices_are_tried_in_the_loaders_order) {
    static const VkPhysicalDeviceType types[] = {VK_PHYSICAL_DEVICE_TYPE_CPU,
                                                 VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                                 VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    static const char *const chosen[] = {"poser 1", "poser 2", "poser 0"};
    posing.types = types;
    posing.count = 0;
    assert_refused(rig_try_backend(NULL, pose, true, &error), "no Vulkan driver");
    posing.count = 1;
    assert_refused(rig_try_backend(NULL, pose, true, &error),
                   "no hardware Vulkan device, only poser 0");
    for (size_t i = 0; i < COUNT_OF(chosen); i++) {
        posing.count = COUNT_OF(types);
        posing.broken = i;
        Backend *backend = rig_backend(NULL, pose);
        assert_string_equal(backend->device, chosen[i]);
        backend->destroy(backend);
    }
    posing.broken = 2;
    assert_refused(rig_try_backend(NULL, pose, true, &error), "cannot open the device");

    Backend *backend;
    assert_works(
        backend = gpu_create(NULL, &(GpuOptions){.preferred = "er 2", .intercept = pose}, &error));
    assert_string_equal(backend->device, "poser 2");
    backend->destroy(backend);
}

static const VkExtensionProperties SUBSET = {"VK_KHR_portability_subset", 1};
static bool subset_enabled;

static VKAPI_ATTR VkResult VKAPI_CALL offer_subset(VkPhysicalDevice device, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *list) {
    (void)device;
    (void)layer;
    *count = 1;
    if (list)
        *list = SUBSET;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *host,
                                                    VkDevice *device) {
    (void)physical;
    (void)host;
    memset(device, 0xee, sizeof(VkDevice));
    subset_enabled = info->enabledExtensionCount == 1 &&
                     strcmp(info->ppEnabledExtensionNames[0], SUBSET.extensionName) == 0;
    return VK_ERROR_INITIALIZATION_FAILED;
}

static void pose_as_subset(Functions *vk) {
    vk->EnumerateDeviceExtensionProperties = offer_subset;
    vk->CreateDevice = refuse_device;
}

TEST(a_portability_subset_is_asked_for) {
    assert_refused(rig_try_backend(NULL, pose_as_subset, false, &error), "cannot open the device");
    assert_true(subset_enabled);
}

// The calls that may still succeed before one runs out of memory, and spoils its output.
static int calls_left;

#define FAILING(name, Info, Handle)                                                                \
    static VKAPI_ATTR VkResult VKAPI_CALL failing_##name(                                          \
        VkDevice device, const Info *info, const VkAllocationCallbacks *host,                      \
        Handle *handle /* NOLINT(bugprone-macro-parentheses) */) {                                 \
        if (calls_left-- != 0)                                                                     \
            return real.name(device, info, host, handle);                                          \
        memset(handle, 0xee, sizeof(Handle));                                                      \
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;                                                      \
    }
FAILING(AllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory)
FAILING(CreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool)
FAILING(CreateFence, VkFenceCreateInfo, VkFence)
FAILING(CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass)
FAILING(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)

static void run_out_of_memory(Functions *vk) {
    vk->AllocateMemory = failing_AllocateMemory;
    vk->CreateDescriptorPool = failing_CreateDescriptorPool;
    vk->CreateFence = failing_CreateFence;
    vk->CreateRenderPass = failing_CreateRenderPass;
    vk->CreateShaderModule = failing_CreateShaderModule;
}

// From creation to destruction, with one sprite.
static bool live_a_life(GpuIntercept *intercept, Error *error) {
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    Pixels picture = pixels_create(8, 8);
    queue_begin(queue, (Size){8, 8}, 0, false);
    push_part(queue, (Size){8, 8}, add_noise(atlas, 4, 4, 1), (Rect){0, 0, 4, 4}, 0, 0);
    Backend *backend = rig_try_backend(NULL, intercept, false, error);
    bool fine = backend && atlas_flush(atlas, backend, error) &&
                backend->render(backend, &(Frame){queue_end(queue), 1}, error) &&
                backend->read(backend, &picture, error);
    if (backend)
        backend->destroy(backend);
    pixels_destroy(&picture);
    queue_destroy(queue);
    atlas_destroy(atlas);
    return fine;
}

// Validation ends the process over any object that a failure leaves behind.
TEST(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing) {
    int failures = 0;
    Error error;
    for (calls_left = 0; !live_a_life(run_out_of_memory, &error); calls_left = ++failures)
        assert_non_null(strstr(error.message, "out of graphics memory"));
    assert_true(failures >= 10);
}

// Keeps each layout change, so only the synchronisation checks can tell.
static VKAPI_ATTR void VKAPI_CALL
weak_barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
             VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
             uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
             const VkImageMemoryBarrier *images) {
    VkImageMemoryBarrier weakened = image_count ? images[0] : (VkImageMemoryBarrier){0};
    weakened.srcAccessMask = 0;
    real.CmdPipelineBarrier(commands, before, after, flags, memory_count, memory, buffer_count,
                            buffers, image_count, &weakened);
}

static void weaken_barriers(Functions *vk) {
    vk->CmdPipelineBarrier = weak_barrier;
}

TEST(a_missing_barrier_fails_the_call) {
    assert_works(live_a_life(NULL, &error));
    assert_refused(live_a_life(weaken_barriers, &error), "validation failed");
}

static VKAPI_ATTR void VKAPI_CALL keep_sampler(VkDevice device, VkSampler sampler,
                                               const VkAllocationCallbacks *host) {
    (void)device;
    (void)sampler;
    (void)host;
}

static void leak_the_sampler(Functions *vk) {
    vk->DestroySampler = keep_sampler;
}

// A sanitizer's leak check would fail the process too, whatever Moth did.
static void skip_exit_handlers(int status, void *context) {
    (void)context;
    _exit(status);
}

static int exit_status_of_a_life(GpuIntercept *intercept) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        Error error;
        on_exit(skip_exit_handlers, NULL);
        _exit(live_a_life(intercept, &error) ? 0 : 2);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

TEST(a_leaked_object_fails_the_process) {
    assert_int_equal(exit_status_of_a_life(NULL), 0);
    assert_int_equal(exit_status_of_a_life(leak_the_sampler), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leaked_object_fails_the_process), // forks, so before any threads
        cmocka_unit_test(a_missing_barrier_fails_the_call),
        cmocka_unit_test(what_is_missing_is_named),
        cmocka_unit_test(devices_are_tried_in_the_loaders_order),
        cmocka_unit_test(a_portability_subset_is_asked_for),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
