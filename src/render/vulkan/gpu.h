// The Vulkan backend. docs/vulkan.md says how it works.
#pragma once

#include "platform/window.h"
#include "render/backend.h"

// When opaque pixels are drawn first, with a depth test. The picture is the same.
typedef enum GpuDepth {
    GPU_DEPTH_AUTO, // in the frames that are likely to gain
    GPU_DEPTH_NEVER,
    GPU_DEPTH_ALWAYS,
} GpuDepth;

struct Functions;
typedef void GpuIntercept(struct Functions *functions);

typedef struct GpuOptions {
    bool hardware_only;    // passes over devices that draw on the CPU
    const char *preferred; // part of the name of the device to try first, or NULL
    // Turns on the Khronos validation layer. Its warnings and errors are reported, and make every
    // call fail from then on. One that no call is left to fail for ends the process with status 1.
    bool validate;
    GpuDepth depth;
    GpuIntercept *intercept; // lets tests replace entries of the table in functions.h, or NULL
} GpuOptions;

// `window` is NULL when headless. Otherwise it was created for Vulkan, and outlives the backend.
// The error says what is missing: the loader, a driver, a hardware device, or a way to present.
Backend *gpu_create(Window *window, const GpuOptions *options, Error *error);
// Whether a failure of this backend was a mistake of Moth's that validation has caught.
bool gpu_failed_validation(const Error *error);
