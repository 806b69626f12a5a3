// What the Vulkan tests share. Each function fails the running test rather than return an error.
#pragma once

#include <string.h>

#include "render/vulkan/functions.h"
#include "render/vulkan/gpu.h"
#include "support/check.h"
#include "support/random_scene.h"

// Runs a call that takes `&error` last.
#define assert_works(call)                                                                         \
    do {                                                                                           \
        Error error = {""};                                                                        \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, error.message);                                              \
    } while (0)

// Runs a call that takes `&error` last, and must fail with `text` in its message.
#define assert_refused(call, text)                                                                 \
    do {                                                                                           \
        Error error = {""};                                                                        \
        assert_false(call);                                                                        \
        if (!strstr(error.message, text))                                                          \
            fail_msg("\"%s\" does not say \"%s\"", error.message, text);                           \
    } while (0)

// The driver's own functions, for those that replace them.
extern Functions real;

// With validation. `window` and `intercept` may be NULL.
Backend *rig_try_backend(Window *window, GpuIntercept *intercept, bool hardware_only, Error *error);
Backend *rig_backend(Window *window, GpuIntercept *intercept);
Backend *rig_backend_with_depth(GpuDepth depth, GpuIntercept *intercept);

// The caller destroys the picture.
Pixels rig_read(Backend *backend, Size size);
Pixels rig_render(Backend *backend, Atlas *atlas, const Pass *pass);

// Destroys both.
void assert_same_picture(Pixels actual, Pixels expected);
// The backend draws exactly what the reference does.
void assert_exact(Backend *backend, Atlas *atlas, const Pass *pass);

// Random opaque texels.
void fill_with_noise(const Pixels *pixels, uint64_t seed);
const AtlasImage *add_noise(Atlas *atlas, int width, int height, uint64_t seed);
// Queues `part` of the image at its own size.
void push_part(Queue *queue, Size size, const AtlasImage *image, Rect part, int x, int y);
