// Presenting to a real window, checked against what the X server shows.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)

// Xlib has types of these names too.
#define Region XRegion
#define Window XWindow
#include <SDL.h>
#include <SDL_syswm.h>
#include <X11/Xutil.h>
#undef Region
#undef Window

#include "base/memory.h"
#include "platform/clock.h"
#include "vulkan/rig.h"

typedef enum Extent { EXTENT_REAL, EXTENT_ZERO, EXTENT_UNDEFINED } Extent;

// What the driver is made to say, and what it was asked.
static struct {
    VkResult next_acquire, next_present;
    Extent extent;
    bool cannot_present, always_suboptimal;
    int swapchains, presents, pipelines, depth_buffers, failing_swapchains;
    uint32_t least_images;
    uint64_t present_id, waited_id;
    VkSwapchainCreateInfoKHR swapchain;
    VkSemaphore waited_for[16]; // by the presents of each image
} driver;

typedef struct Stage {
    Window *window;
    Backend *backend;
    RandomScene scene;
} Stage;

static VkResult take(VkResult *injected) {
    VkResult result = *injected;
    *injected = VK_SUCCESS;
    return result;
}

// Only a suboptimal image is really acquired, and so signals the semaphore.
static VKAPI_ATTR VkResult VKAPI_CALL acquire(VkDevice device, VkSwapchainKHR swapchain,
                                              uint64_t timeout_ns, VkSemaphore semaphore,
                                              VkFence fence, uint32_t *index) {
    assert_in_range(timeout_ns, 0, 1000000000);
    VkResult injected = take(&driver.next_acquire);
    if (injected != VK_SUCCESS && injected != VK_SUBOPTIMAL_KHR)
        return injected;
    VkResult result =
        real.AcquireNextImageKHR(device, swapchain, timeout_ns, semaphore, fence, index);
    return result == VK_SUCCESS ? injected : result;
}

// The validation layer does not check that each image has a semaphore of its own.
static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info) {
    assert_in_range(info->pImageIndices[0], 0, COUNT_OF(driver.waited_for) - 1);
    for (uint32_t i = 0; i < COUNT_OF(driver.waited_for); i++)
        assert_true(i == info->pImageIndices[0] ||
                    driver.waited_for[i] != info->pWaitSemaphores[0]);
    driver.waited_for[info->pImageIndices[0]] = info->pWaitSemaphores[0];
    driver.presents++;
    VkPresentInfoKHR plain = *info;
    plain.pNext = NULL;
    driver.present_id = info->pNext ? *((const VkPresentIdKHR *)info->pNext)->pPresentIds : 0;
    VkResult result = real.QueuePresentKHR(queue, &plain);
    VkResult injected = driver.always_suboptimal ? VK_SUBOPTIMAL_KHR : take(&driver.next_present);
    return result == VK_SUCCESS ? injected : result;
}

static VKAPI_ATTR VkResult VKAPI_CALL capabilities(VkPhysicalDevice device, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *found) {
    VkResult result = real.GetPhysicalDeviceSurfaceCapabilitiesKHR(device, surface, found);
    driver.least_images = found->minImageCount;
    if (driver.extent == EXTENT_ZERO) {
        found->currentExtent = found->minImageExtent = found->maxImageExtent = (VkExtent2D){0, 0};
    } else if (driver.extent == EXTENT_UNDEFINED) {
        found->currentExtent = (VkExtent2D){UINT32_MAX, UINT32_MAX};
        found->minImageExtent = (VkExtent2D){1, 1};
        found->maxImageExtent = (VkExtent2D){4096, 4096};
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice device,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *host,
                                                       VkSwapchainKHR *swapchain) {
    assert_int_equal(info->imageUsage, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    if (driver.failing_swapchains-- > 0)
        return VK_ERROR_INITIALIZATION_FAILED;
    driver.swapchains++;
    driver.swapchain = *info;
    memset(driver.waited_for, 0, sizeof driver.waited_for);
    return real.CreateSwapchainKHR(device, info, host, swapchain);
}

static VKAPI_ATTR VkResult VKAPI_CALL support(VkPhysicalDevice device, uint32_t family,
                                              VkSurfaceKHR surface, VkBool32 *supported) {
    VkResult result = real.GetPhysicalDeviceSurfaceSupportKHR(device, family, surface, supported);
    *supported = *supported && !driver.cannot_present;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkGraphicsPipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *host,
                                                       VkPipeline *pipelines) {
    driver.pipelines++;
    return real.CreateGraphicsPipelines(device, cache, count, infos, host, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *host,
                                                   VkImage *image) {
    driver.depth_buffers += info->format == VK_FORMAT_D16_UNORM;
    return real.CreateImage(device, info, host, image);
}

static void intercept(Functions *vk) {
    vk->CreateGraphicsPipelines = create_pipelines;
    vk->CreateImage = create_image;
    vk->AcquireNextImageKHR = acquire;
    vk->QueuePresentKHR = present;
    vk->GetPhysicalDeviceSurfaceCapabilitiesKHR = capabilities;
    vk->CreateSwapchainKHR = create_swapchain;
    vk->GetPhysicalDeviceSurfaceSupportKHR = support;
}

static Window *open_window(void) {
    Window *window;
    WindowOptions options = {.title = "Moth test", .size = {240, 160}, .vulkan = true};
    assert_works(window = window_create(&options, &error));
    memset(&driver, 0, sizeof driver);
    return window;
}

static Stage stage_create(Extent extent) {
    Stage stage = {.window = open_window(), .scene = random_scene_create(1, true)};
    driver.extent = extent;
    stage.backend = rig_backend(stage.window, intercept);
    assert_works(atlas_flush(stage.scene.atlas, stage.backend, &error));
    return stage;
}

static void stage_destroy(Stage *stage) {
    stage->backend->destroy(stage->backend);
    window_destroy(stage->window);
    random_scene_destroy(&stage->scene);
}

static void resize(const Stage *stage, int width, int height) {
    window_resize(stage->window, (Size){width, height});
    SDL_PumpEvents();
}

static Pixels read_screen(const Window *window) {
    SDL_SysWMinfo system;
    SDL_VERSION(&system.version);
    assert_true(SDL_GetWindowWMInfo(window_native(window), &system));
    Size size = window_size_px(window);
    XImage *image = XGetImage(system.info.x11.display, system.info.x11.window, 0, 0, size.width,
                              size.height, AllPlanes, ZPixmap);
    Pixels screen = pixels_create(size.width, size.height);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            pixels_row(&screen, y)[x] = 0xff000000 | (uint32_t)XGetPixel(image, x, y);
    XDestroyImage(image);
    return screen;
}

static Pixels letterboxed(const Atlas *atlas, const Pass *pass, Rect viewport, Size size) {
    Pixels picture = reference_picture(atlas, pass);
    Pixels screen = pixels_create(size.width, size.height);
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            int column = (2 * (x - viewport.x) + 1) * picture.width / (2 * viewport.width);
            int row = (2 * (y - viewport.y) + 1) * picture.height / (2 * viewport.height);
            bool inside = !rect_is_empty(rect_intersect(viewport, (Rect){x, y, 1, 1}));
            pixels_row(&screen, y)[x] = inside ? pixels_row(&picture, row)[column] : 0xff000000;
        }
    }
    pixels_destroy(&picture);
    return screen;
}

// The picture reaches the server some time after the present.
static void assert_on_screen(const Stage *stage, const Pass *pass, Rect viewport) {
    Size size = window_size_px(stage->window);
    Pixels expected = letterboxed(stage->scene.atlas, pass, viewport, size);
    Pixels screen = read_screen(stage->window);
    size_t bytes = sizeof(uint32_t) * size.width * size.height;
    for (int i = 0; i < 500 && memcmp(screen.data, expected.data, bytes) != 0; i++) {
        clock_sleep(0.01);
        pixels_destroy(&screen);
        screen = read_screen(stage->window);
    }
    assert_same_picture(screen, expected);
}

static const Pass *show(Stage *stage, Size size, Rect viewport) {
    const Pass *pass = random_scene_pass(&stage->scene, size, 30, true);
    assert_works(stage->backend->present(stage->backend, &(Frame){pass, 1}, viewport, &error));
    return pass;
}

static Rect whole_window(const Stage *stage) {
    Size size = window_size_px(stage->window);
    return (Rect){0, 0, size.width, size.height};
}

static const Pass *show_whole(Stage *stage) {
    return show(stage, window_size_px(stage->window), whole_window(stage));
}

static void assert_shows_a_frame(Stage *stage) {
    assert_on_screen(stage, show_whole(stage), whole_window(stage));
}

TEST(a_frame_is_letterboxed_and_scaled) {
    static const struct {
        Size pass;
        Rect viewport;
    } cases[] = {
        {{240, 160}, {0, 0, 240, 160}},   {{200, 160}, {20, 0, 200, 160}},
        {{240, 101}, {0, 29, 240, 101}},  {{70, 50}, {15, 5, 210, 150}},
        {{7, 5}, {11, 2, 217, 155}},      {{100, 70}, {3, 9, 225, 141}},
        {{300, 200}, {40, 20, 151, 101}}, {{300, 200}, {-10, -5, 300, 200}},
        {{100, 70}, {-10, 9, 300, 210}},  {{20, 20}, {500, 0, 20, 20}},
    };
    Stage stage = stage_create(EXTENT_REAL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_on_screen(&stage, show(&stage, cases[i].pass, cases[i].viewport), cases[i].viewport);
    assert_int_equal(driver.swapchains, 1);
    stage_destroy(&stage);
}

TEST(a_hundred_resizes_end_in_the_right_frame) {
    static const VkResult results[] = {VK_SUCCESS, VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR};
    Stage stage = stage_create(EXTENT_REAL);
    for (int i = 0; i < 100; i++) {
        resize(&stage, 1 + i * 37 % 300, 1 + i * 53 % 200);
        driver.extent = i % 10 == 4 ? EXTENT_ZERO : EXTENT_REAL;
        driver.next_acquire = results[i % 3];
        driver.next_present = results[i / 3 % 3];
        show_whole(&stage);
        show(&stage, (Size){40, 30}, whole_window(&stage));
    }
    assert_true(driver.swapchains >= 90);
    assert_shows_a_frame(&stage);
    stage_destroy(&stage);
}

TEST(a_stale_swapchain_is_made_again_once) {
    static const VkResult results[] = {VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR};
    Stage stage = stage_create(EXTENT_REAL);
    for (int i = 0; i < 4; i++) {
        *(i < 2 ? &driver.next_acquire : &driver.next_present) = results[i % 2];
        for (int frame = 0; frame < 4; frame++)
            assert_shows_a_frame(&stage);
        assert_int_equal(driver.swapchains, i + 2);
    }
    stage_destroy(&stage);
}

TEST(a_swapchain_that_stays_suboptimal_is_made_again_once) {
    Stage stage = stage_create(EXTENT_REAL);
    driver.always_suboptimal = true;
    for (int i = 0; i < 10; i++)
        assert_shows_a_frame(&stage);
    assert_int_equal(driver.swapchains, 2);
    stage_destroy(&stage);
}

TEST(frames_make_no_pipelines_and_share_a_depth_buffer) {
    Stage stage = stage_create(EXTENT_REAL);
    int pipelines = driver.pipelines;
    for (int i = 0; i < 5; i++) {
        const Pass *pass = random_scene_pass(&stage.scene, (Size){240, 160}, 100, false);
        assert_works(
            stage.backend->present(stage.backend, &(Frame){pass, 1}, whole_window(&stage), &error));
    }
    assert_int_equal(driver.pipelines, pipelines);
    assert_int_equal(driver.depth_buffers, 1);
    stage_destroy(&stage);
}

static VKAPI_ATTR VkResult VKAPI_CALL list_twice(VkInstance instance, uint32_t *count,
                                                 VkPhysicalDevice *devices) {
    for (*count = 0; *count < 2; ++*count)
        if (devices)
            real.EnumeratePhysicalDevices(instance, &(uint32_t){1}, &devices[*count]);
    return VK_SUCCESS;
}

static void pose_as_two(Functions *vk) {
    intercept(vk);
    vk->EnumeratePhysicalDevices = list_twice;
}

TEST(a_device_whose_swapchain_fails_gives_way_to_the_next) {
    Stage stage = {.window = open_window(), .scene = random_scene_create(1, true)};
    driver.failing_swapchains = 1;
    stage.backend = rig_backend(stage.window, pose_as_two);
    assert_works(atlas_flush(stage.scene.atlas, stage.backend, &error));
    assert_shows_a_frame(&stage);
    stage_destroy(&stage);
}

static VKAPI_ATTR VkResult VKAPI_CALL offer_waiting(VkPhysicalDevice device, const char *layer,
                                                    uint32_t *count, VkExtensionProperties *list) {
    (void)device, (void)layer;
    *count = 2;
    if (list) {
        list[0] = (VkExtensionProperties){VK_KHR_SWAPCHAIN_EXTENSION_NAME, 1};
        list[1] = (VkExtensionProperties){VK_KHR_PRESENT_WAIT_EXTENSION_NAME, 1};
    }
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL waiting_features(VkPhysicalDevice device,
                                                   VkPhysicalDeviceFeatures2 *features) {
    (void)device;
    VkPhysicalDevicePresentWaitFeaturesKHR *wait = features->pNext;
    wait->presentWait = ((VkPhysicalDevicePresentIdFeaturesKHR *)wait->pNext)->presentId = VK_TRUE;
}

static VKAPI_ATTR VkResult VKAPI_CALL open_without_waiting(VkPhysicalDevice physical,
                                                           const VkDeviceCreateInfo *info,
                                                           const VkAllocationCallbacks *host,
                                                           VkDevice *device) {
    assert_int_equal(info->enabledExtensionCount, 3);
    VkDeviceCreateInfo plain = *info;
    plain.pNext = NULL;
    plain.enabledExtensionCount = 1;
    return real.CreateDevice(physical, &plain, host, device);
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_present(VkDevice device, VkSwapchainKHR swapchain,
                                                       uint64_t id, uint64_t timeout_ns) {
    (void)device, (void)swapchain;
    assert_in_range(timeout_ns, 1, 1000000000);
    driver.waited_id = id;
    return id % 2 ? VK_SUCCESS : VK_TIMEOUT;
}

static void pose_with_waiting(Functions *vk) {
    intercept(vk);
    vk->EnumerateDeviceExtensionProperties = offer_waiting;
    vk->GetPhysicalDeviceFeatures2KHR = waiting_features;
    vk->CreateDevice = open_without_waiting;
    vk->WaitForPresentKHR = wait_for_present;
}

TEST(fifo_queues_as_few_frames_as_it_can) {
    Stage stage = {.window = open_window(), .scene = random_scene_create(1, true)};
    stage.backend = rig_backend(stage.window, pose_with_waiting);
    assert_works(atlas_flush(stage.scene.atlas, stage.backend, &error));
    window_set_vsync(stage.window, true);
    for (uint64_t id = 1; id <= 4; id++) {
        assert_shows_a_frame(&stage);
        assert_int_equal(driver.present_id, id);
        assert_int_equal(driver.waited_id, id - 1);
    }
    assert_int_equal(driver.swapchain.minImageCount, MAX(driver.least_images, 2));
    stage_destroy(&stage);
}

TEST(a_window_that_cannot_be_drawn_to_is_no_error) {
    Stage stage = stage_create(EXTENT_ZERO);
    show_whole(&stage);
    assert_int_equal(driver.swapchains, 0);
    driver.extent = EXTENT_REAL;
    driver.next_acquire = VK_TIMEOUT;
    show_whole(&stage);
    SDL_HideWindow(window_native(stage.window));
    show_whole(&stage);
    SDL_ShowWindow(window_native(stage.window));
    driver.extent = EXTENT_ZERO;
    driver.next_acquire = VK_ERROR_OUT_OF_DATE_KHR;
    for (int i = 0; i < 3; i++)
        show_whole(&stage);
    assert_int_equal(driver.presents, 0);
    driver.extent = EXTENT_REAL;
    assert_shows_a_frame(&stage);
    stage_destroy(&stage);
}

TEST(a_surface_without_an_extent_takes_the_windows) {
    Stage stage = stage_create(EXTENT_UNDEFINED);
    resize(&stage, 123, 77);
    assert_shows_a_frame(&stage);
    assert_int_equal(driver.swapchain.imageExtent.width, 123);
    assert_int_equal(driver.swapchain.imageExtent.height, 77);
    assert_int_equal(driver.swapchain.presentMode, VK_PRESENT_MODE_MAILBOX_KHR);
    stage_destroy(&stage);
}

TEST(vsync_is_switched) {
    Stage stage = stage_create(EXTENT_REAL);
    for (int i = 0; i < 3; i++) {
        window_set_vsync(stage.window, i != 1);
        assert_shows_a_frame(&stage);
        assert_int_equal(driver.swapchain.presentMode == VK_PRESENT_MODE_FIFO_KHR, i != 1);
    }
    stage_destroy(&stage);
}

TEST(presenting_leaves_a_rendered_picture_alone) {
    Stage stage = stage_create(EXTENT_REAL);
    show_whole(&stage);
    Size size = {60, 40};
    const Pass *pass = random_scene_pass(&stage.scene, size, 30, true);
    Pixels expected = reference_picture(stage.scene.atlas, pass);
    assert_works(stage.backend->render(stage.backend, &(Frame){pass, 1}, &error));
    show(&stage, size, whole_window(&stage));
    assert_same_picture(rig_read(stage.backend, size), expected);
    stage_destroy(&stage);
}

TEST(textures_are_replaced_while_frames_are_in_flight) {
    Stage stage = stage_create(EXTENT_REAL);
    Atlas *atlas = stage.scene.atlas;
    const AtlasImage *image = NULL;
    const Pass *pass = NULL;
    for (int i = 0; i < 20; i++) {
        if (image)
            atlas_remove(atlas, image);
        atlas_tidy(atlas);
        image = add_noise(atlas, PAGE_SIZE_PX + 100, 20 + i, i);
        assert_in_range(image->texture, 2, 3);
        queue_begin(stage.scene.queue, window_size_px(stage.window), 0x336699, false);
        push_part(stage.scene.queue, window_size_px(stage.window), image,
                  (Rect){PAGE_SIZE_PX - 100, 0, 200, 20}, i, i);
        pass = queue_end(stage.scene.queue);
        assert_works(atlas_flush(atlas, stage.backend, &error));
        assert_works(
            stage.backend->present(stage.backend, &(Frame){pass, 1}, whole_window(&stage), &error));
    }
    assert_on_screen(&stage, pass, whole_window(&stage));
    stage_destroy(&stage);
}

TEST(failing_to_present_is_an_error) {
    Window *window = open_window();
    driver.cannot_present = true;
    assert_refused(rig_try_backend(window, intercept, false, &error), "cannot present");
    window_destroy(window);

    Stage stage = stage_create(EXTENT_REAL);
    driver.next_acquire = VK_ERROR_SURFACE_LOST_KHR;
    Pass pass = {.size = {8, 8}};
    assert_refused(
        stage.backend->present(stage.backend, &(Frame){&pass, 1}, (Rect){0, 0, 8, 8}, &error),
        "surface was lost");
    stage_destroy(&stage);
}

static int open_display(void **state) {
    (void)state;
    setenv("SDL_VIDEODRIVER", "x11", 1);
    assert_works(display_open(&error));
    return 0;
}

static int close_display(void **state) {
    (void)state;
    display_close();
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_letterboxed_and_scaled),
        cmocka_unit_test(a_hundred_resizes_end_in_the_right_frame),
        cmocka_unit_test(a_stale_swapchain_is_made_again_once),
        cmocka_unit_test(a_swapchain_that_stays_suboptimal_is_made_again_once),
        cmocka_unit_test(frames_make_no_pipelines_and_share_a_depth_buffer),
        cmocka_unit_test(a_device_whose_swapchain_fails_gives_way_to_the_next),
        cmocka_unit_test(fifo_queues_as_few_frames_as_it_can),
        cmocka_unit_test(a_window_that_cannot_be_drawn_to_is_no_error),
        cmocka_unit_test(a_surface_without_an_extent_takes_the_windows),
        cmocka_unit_test(vsync_is_switched),
        cmocka_unit_test(presenting_leaves_a_rendered_picture_alone),
        cmocka_unit_test(textures_are_replaced_while_frames_are_in_flight),
        cmocka_unit_test(failing_to_present_is_an_error),
    };
    return cmocka_run_group_tests(tests, open_display, close_display);
}
