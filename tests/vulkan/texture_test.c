// Uploads and the lives of textures, on a device that has only the limits that Vulkan guarantees.
#include "base/memory.h"
#include "render/software/reference.h"
#include "support/extras.h"
#include "vulkan/rig.h"

enum { GUARANTEED_SIZE = 4096, GUARANTEED_LAYERS = 256 };

typedef struct Allocation {
    VkDeviceMemory memory;
    size_t size;
} Allocation;

static struct {
    Allocation allocations[64];
    int live_allocations, submits, copy_commands;
    size_t mapped_bytes, image_texels;
} seen;

static Allocation *find_allocation(VkDeviceMemory memory) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(seen.allocations) && seen.allocations[i].memory != memory)
        i++;
    assert_true(seen.allocations[i].memory == memory);
    return &seen.allocations[i];
}

static VKAPI_ATTR void VKAPI_CALL least_properties(VkPhysicalDevice device,
                                                   VkPhysicalDeviceProperties *properties) {
    real.GetPhysicalDeviceProperties(device, properties);
    VkPhysicalDeviceLimits *limits = &properties->limits;
    limits->maxImageDimension2D = GUARANTEED_SIZE;
    limits->maxFramebufferWidth = limits->maxFramebufferHeight = GUARANTEED_SIZE;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *host,
                                                   VkImage *image) {
    assert_in_range(info->extent.width, 1, GUARANTEED_SIZE);
    assert_in_range(info->extent.height, 1, GUARANTEED_SIZE);
    assert_in_range(info->arrayLayers, 1, GUARANTEED_LAYERS);
    seen.image_texels += (size_t)info->extent.width * info->extent.height * info->arrayLayers;
    return real.CreateImage(device, info, host, image);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *host,
                                               VkDeviceMemory *memory) {
    VkResult result = real.AllocateMemory(device, info, host, memory);
    *find_allocation(VK_NULL_HANDLE) =
        (Allocation){.memory = *memory, .size = info->allocationSize};
    seen.live_allocations++;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory,
                                          const VkAllocationCallbacks *host) {
    Allocation *allocation = find_allocation(memory);
    seen.live_allocations -= memory != VK_NULL_HANDLE;
    *allocation = (Allocation){0};
    real.FreeMemory(device, memory, host);
}

static VKAPI_ATTR VkResult VKAPI_CALL map(VkDevice device, VkDeviceMemory memory,
                                          VkDeviceSize offset, VkDeviceSize size,
                                          VkMemoryMapFlags flags, void **bytes) {
    assert_int_equal(offset, 0);
    seen.mapped_bytes += find_allocation(memory)->size;
    return real.MapMemory(device, memory, offset, size, flags, bytes);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *info, VkFence fence) {
    seen.submits++;
    return real.QueueSubmit(queue, count, info, fence);
}

static VKAPI_ATTR void VKAPI_CALL copy_to_image(VkCommandBuffer commands, VkBuffer buffer,
                                                VkImage image, VkImageLayout layout, uint32_t count,
                                                const VkBufferImageCopy *copies) {
    seen.copy_commands++;
    // The regions of one command have no order, so a driver may as well take them backward.
    while (count-- > 0)
        real.CmdCopyBufferToImage(commands, buffer, image, layout, 1, &copies[count]);
}

static void be_mean(Functions *vk) {
    memset(&seen, 0, sizeof seen);
    vk->GetPhysicalDeviceProperties = least_properties;
    vk->CreateImage = create_image;
    vk->AllocateMemory = allocate;
    vk->FreeMemory = release;
    vk->MapMemory = map;
    vk->QueueSubmit = submit;
    vk->CmdCopyBufferToImage = copy_to_image;
}

static Texture noise_texture(uint32_t id, int width, int height, uint64_t seed) {
    Texture texture = {id, pixels_create(width, height)};
    fill_with_noise(&texture.pixels, seed);
    return texture;
}

static void send(Backend *backend, const Texture *texture, Rect changed) {
    assert_works(backend->write_texture(backend, texture, changed, &error));
}

static void send_all(Backend *backend, const Texture *texture) {
    send(backend, texture, (Rect){0, 0, texture->pixels.width, texture->pixels.height});
}

// Draws `part` at twice its size through the linear filter, which reads across the tiles' edges.
static void assert_holds(Backend *backend, const Texture *texture, Rect part) {
    Size size = {part.width * 2, part.height * 2};
    Region region = {
        &(AtlasImage){texture->id, part}, {0, 0, part.width, part.height}, SPRITE_LINEAR, 0};
    Quad quad = {
        &region, affine_make((Point){0, 0}, 0, 2, 2), {part.width, part.height}, PAINT_PLAIN};
    Sprite sprite;
    assert_true(quad_to_sprite(&quad, (Rect){0, 0, size.width, size.height}, false, &sprite));
    Pass pass = {
        size, 0xff000000, &sprite, 1, &(Batch){0, 1, {.texture = texture->id}}, .batch_count = 1};
    assert_works(backend->render(backend, &(Frame){&pass, 1}, &error));
    Pixels expected = pixels_create(size.width, size.height);
    reference_draw(&expected, &sprite, &texture->pixels);
    assert_same_picture(rig_read(backend, size), expected);
}

TEST(growing_frames_are_exact_and_leave_no_memory) {
    Backend *backend = rig_backend(NULL, be_mean);
    RandomScene scene = random_scene_create(7, true);
    for (int quads = 1; quads < 3000; quads *= 7)
        assert_exact(backend, scene.atlas, random_scene_pass(&scene, (Size){93, 61}, quads, true));
    random_scene_destroy(&scene);
    backend->destroy(backend);
    assert_int_equal(seen.live_allocations, 0);
}

TEST(a_texture_keeps_its_texels_as_it_grows) {
    static const int heights[] = {100, PAGE_SIZE_PX, 3 * PAGE_SIZE_PX,
                                  TEXTURE_MAX_PAGES * PAGE_SIZE_PX};
    Backend *backend = rig_backend(NULL, be_mean);
    Texture texture = noise_texture(0, 40, TEXTURE_MAX_PAGES * PAGE_SIZE_PX, 1);
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        int old_height = i ? heights[i - 1] : 0;
        texture.pixels.height = heights[i];
        send(backend, &texture, (Rect){0, old_height, 40, heights[i] - old_height});
        if (i == 1)
            continue; // so that it also grows with writes still waiting
        for (int y = 0; y < heights[i]; y += 2000)
            assert_holds(backend, &texture, (Rect){0, y, 40, MIN(2000, heights[i] - y)});
    }
    pixels_destroy(&texture.pixels);
    backend->destroy(backend);
}

TEST(the_atlas_grows_past_a_page) {
    Backend *backend = rig_backend(NULL, be_mean);
    Atlas *atlas = atlas_create();
    Queue *queue = queue_create();
    const AtlasImage *images[3];
    for (int count = 1; count <= 3; count++) {
        images[count - 1] = add_noise(atlas, 1100, 1100, count);
        queue_begin(queue, (Size){150, 50}, 0, false);
        for (int i = 0; i < count; i++)
            push_part(queue, (Size){150, 50}, images[i], (Rect){1050, 1050, 50, 50}, i * 50, 0);
        const Pass *pass = queue_end(queue);
        assert_int_equal(pages_with_images(atlas), count);
        assert_int_equal(pass->batch_count, 1);
        assert_exact(backend, atlas, pass);
    }
    queue_destroy(queue);
    atlas_destroy(atlas);
    backend->destroy(backend);
}

TEST(a_huge_image_goes_through_little_staging_memory) {
    Backend *backend = rig_backend(NULL, be_mean);
    Texture texture = noise_texture(3, IMAGE_MAX_SIZE + 2, 2100, 1);
    send_all(backend, &texture);
    assert_in_range(seen.mapped_bytes, 1, 8 << 20);
    for (int x = 2000; x < texture.pixels.width; x += 2048)
        assert_holds(backend, &texture, (Rect){x, 100, 50, 2000});
    pixels_destroy(&texture.pixels);
    backend->destroy(backend);
}

TEST(an_image_just_over_a_tile_takes_no_more_than_its_size) {
    Backend *backend = rig_backend(NULL, be_mean);
    Texture texture = noise_texture(0, 2050, 2051, 1);
    send_all(backend, &texture);
    assert_in_range(seen.image_texels, 2050 * 2051, 2052 * 2052);
    assert_holds(backend, &texture, (Rect){1000, 1000, 50, 50});
    assert_holds(backend, &texture, (Rect){2000, 2001, 50, 50});
    pixels_destroy(&texture.pixels);
    backend->destroy(backend);
}

TEST(a_large_upload_in_every_frame_comes_to_need_one_submission) {
    Backend *backend = rig_backend(NULL, be_mean);
    Texture texture = noise_texture(0, 1922, 1082, 1);
    Pass pass = {.size = {8, 8}};
    for (int i = 0; i < 4; i++) {
        seen.submits = 0;
        send_all(backend, &texture);
        assert_works(backend->render(backend, &(Frame){&pass, 1}, &error));
    }
    assert_int_equal(seen.submits, 1);
    assert_holds(backend, &texture, (Rect){1900, 0, 22, 1082});
    pixels_destroy(&texture.pixels);
    backend->destroy(backend);
}

TEST(small_writes_share_commands_and_one_submission) {
    enum { SIDE = 50, CELL = 3 };
    Backend *backend = rig_backend(NULL, be_mean);
    Texture texture = noise_texture(0, SIDE * CELL, SIDE * CELL, 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        send(backend, &texture, (Rect){i % SIDE * CELL, i / SIDE * CELL, CELL, CELL});
    assert_int_equal(seen.submits, 0);
    assert_holds(backend, &texture, (Rect){0, 0, SIDE * CELL, SIDE * CELL});
    assert_in_range(seen.copy_commands, 1, SIDE * SIDE / 100);
    pixels_destroy(&texture.pixels);
    backend->destroy(backend);
}

TEST(the_last_of_overlapping_writes_wins) {
    Backend *backend = rig_backend(NULL, be_mean);
    Texture textures[] = {noise_texture(0, 64, 64, 1), noise_texture(1, 64, 64, 2)};
    send_all(backend, &textures[0]);
    send_all(backend, &textures[1]);
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        const Texture *texture = &textures[random_int(&random, 0, 4) == 0];
        Rect changed = {random_int(&random, 0, 44), i % 50, 20, 14};
        Pixels part = pixels_view(&texture->pixels, changed);
        fill_with_noise(&part, 10 + i);
        send(backend, texture, changed);
    }
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        assert_holds(backend, &textures[i], (Rect){0, 0, 64, 64});
        pixels_destroy(&textures[i].pixels);
    }
    backend->destroy(backend);
}

// The larger ones fill the staging memory, so their uploads are in flight when they are dropped.
TEST(dropped_textures_are_freed_and_their_ids_used_again) {
    Backend *backend = rig_backend(NULL, be_mean);
    for (int i = 0; i < 30; i++) {
        Texture texture = noise_texture(0, i % 3 ? 30 + i : 2100, i % 3 ? 30 : 600, i);
        send_all(backend, &texture);
        if (i % 4 == 3)
            assert_holds(backend, &texture, (Rect){0, 0, 30, 30});
        backend->drop_texture(backend, texture.id);
        pixels_destroy(&texture.pixels);
        assert_in_range(seen.live_allocations, 1, 12);
    }
    backend->destroy(backend);
    assert_int_equal(seen.live_allocations, 0);
}

TEST(a_frame_beyond_the_device_is_refused) {
    Backend *backend = rig_backend(NULL, be_mean);
    Pass pass = {.size = {GUARANTEED_SIZE + 1, 8}, .background = 0xff102030};
    assert_refused(backend->render(backend, &(Frame){&pass, 1}, &error), "at most 4096 by 4096");
    pass.size.width--;
    assert_works(backend->render(backend, &(Frame){&pass, 1}, &error));
    assert_same_picture(rig_read(backend, pass.size), reference_picture(NULL, &pass));
    backend->destroy(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_frames_are_exact_and_leave_no_memory),
        cmocka_unit_test(a_texture_keeps_its_texels_as_it_grows),
        cmocka_unit_test(the_atlas_grows_past_a_page),
        cmocka_unit_test(a_huge_image_goes_through_little_staging_memory),
        cmocka_unit_test(an_image_just_over_a_tile_takes_no_more_than_its_size),
        cmocka_unit_test(a_large_upload_in_every_frame_comes_to_need_one_submission),
        cmocka_unit_test(small_writes_share_commands_and_one_submission),
        cmocka_unit_test(the_last_of_overlapping_writes_wins),
        cmocka_unit_test(dropped_textures_are_freed_and_their_ids_used_again),
        cmocka_unit_test(a_frame_beyond_the_device_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
