// Chooses a backend, and opens the window that suits it.
#pragma once

#include "platform/window.h"
#include "render/backend.h"

// `name` is "auto", "vulkan" or "software". `wanted` is NULL when headless; otherwise `*window`
// becomes a window that the caller destroys after the backend.
Backend *backends_open(const char *name, const WindowOptions *wanted, Window **window,
                       Error *error);
// The Vulkan half of "auto", headless.
Backend *backends_open_hardware(Error *error);

// Successors to a Vulkan backend that has been destroyed. `window` is its window, or NULL.
Backend *backends_reopen_vulkan(bool hardware_only, Window *window, Error *error);
Backend *backends_reopen_software(Window *window, Error *error);
// The most threads that a software backend of this process has. It never changes, though the
// cores that the process may use can.
int backends_thread_count(void);
