// Chooses a backend, and opens the window that suits it.
#pragma once

#include "platform/window.h"
#include "render/backend.h"

// `name` is "auto", "vulkan" or "software". `wanted` is NULL when headless; otherwise `*window`
// becomes a window that the caller destroys after the backend.
Backend *backends_open(const char *name, const WindowOptions *wanted, Window **window,
                       Error *error);

typedef enum BackendChoice {
    BACKEND_SOFTWARE,
    BACKEND_ANY_VULKAN,
    BACKEND_HARDWARE_VULKAN
} BackendChoice;

// For a window that suits it, or NULL.
Backend *backends_create(BackendChoice choice, Window *window, Error *error);
// The most threads that a software backend of this process has. It never changes, though the
// cores that the process may use can.
int backends_thread_count(void);
