#include "vulkan/rig.h"

Functions real;
static GpuIntercept *replace_functions;

static void keep_real_functions(Functions *vk) {
    real = *vk;
    if (replace_functions)
        replace_functions(vk);
}

Backend *rig_try_backend(Window *window, GpuIntercept *intercept, bool hardware_only,
                         Error *error) {
    replace_functions = intercept;
    GpuOptions options = {
        .hardware_only = hardware_only, .validate = true, .intercept = keep_real_functions};
    return gpu_create(window, &options, error);
}

Backend *rig_backend(Window *window, GpuIntercept *intercept) {
    Backend *backend;
    assert_works(backend = rig_try_backend(window, intercept, false, &error));
    return backend;
}

Backend *rig_backend_with_depth(GpuDepth depth, GpuIntercept *intercept) {
    replace_functions = intercept;
    GpuOptions options = {.validate = true, .depth = depth, .intercept = keep_real_functions};
    Backend *backend;
    assert_works(backend = gpu_create(NULL, &options, &error));
    return backend;
}

Pixels rig_read(Backend *backend, Size size) {
    Pixels picture = pixels_create(size.width, size.height);
    assert_works(backend->read(backend, &picture, &error));
    return picture;
}

Pixels rig_render(Backend *backend, Atlas *atlas, const Pass *pass) {
    assert_works(atlas_flush(atlas, backend, &error));
    assert_works(backend->render(backend, &(Frame){pass, 1}, &error));
    return rig_read(backend, pass->size);
}

void assert_same_picture(Pixels actual, Pixels expected) {
    assert_int_equal(actual.width, expected.width);
    assert_int_equal(actual.height, expected.height);
    for (int y = 0; y < actual.height; y++) {
        const uint32_t *row = pixels_row(&actual, y), *expected_row = pixels_row(&expected, y);
        for (int x = 0; x < actual.width; x++)
            if (row[x] != expected_row[x])
                fail_msg("(%d, %d) is %08x, expected %08x", x, y, row[x], expected_row[x]);
    }
    pixels_destroy(&actual);
    pixels_destroy(&expected);
}

void assert_exact(Backend *backend, Atlas *atlas, const Pass *pass) {
    assert_same_picture(rig_render(backend, atlas, pass), reference_picture(atlas, pass));
}

void fill_with_noise(const Pixels *pixels, uint64_t seed) {
    uint64_t next = random_mix(seed);
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++)
            pixels_row(pixels, y)[x] = 0xff000000 | (uint32_t)random_mix(next++);
}

const AtlasImage *add_noise(Atlas *atlas, int width, int height, uint64_t seed) {
    Pixels pixels = pixels_create(width, height);
    fill_with_noise(&pixels, seed);
    const AtlasImage *image = atlas_add(atlas, &pixels);
    pixels_destroy(&pixels);
    return image;
}

void push_part(Queue *queue, Size size, const AtlasImage *image, Rect part, int x, int y) {
    Region region = {image, part, 0, 0};
    Quad quad = {
        &region, affine_make((Point){x, y}, 0, 1, 1), {part.width, part.height}, PAINT_PLAIN};
    queue_push(queue, &(SortKey){{0}}, &quad, (Rect){0, 0, size.width, size.height});
}
