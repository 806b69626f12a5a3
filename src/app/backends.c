#include "app/backends.h"

#include <stdlib.h>
#include <string.h>

#include "render/software/software.h"
#include "render/vulkan/gpu.h"

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

// Negative for a setting that is no such number.
static int threads_asked(void) {
    const char *threads = setting("MOTH_THREADS");
    char *rest = "";
    long count = threads ? strtol(threads, &rest, 10) : 0;
    return *rest || count < 0 || count > 256 ? -1 : (int)count;
}

int backends_thread_count(void) {
    static int count;
    if (!count)
        count = threads_asked() > 0 ? threads_asked() : cpu_count();
    return count;
}

static Backend *create_software(Window *window, Error *error) {
    if (threads_asked() < 0) {
        error_set(error, "MOTH_THREADS is %s, expected a whole number from 0 to 256",
                  setting("MOTH_THREADS"));
        return NULL;
    }
    SoftwareOptions options = {setting("MOTH_KERNELS"), backends_thread_count()};
    return software_create(window, &options, error);
}

Backend *backends_create(BackendChoice choice, Window *window, Error *error) {
    if (choice == BACKEND_SOFTWARE)
        return create_software(window, error);
    GpuOptions options = {.hardware_only = choice == BACKEND_HARDWARE_VULKAN,
                          .preferred = setting("MOTH_GPU"),
                          .validate = setting("MOTH_VULKAN_VALIDATE") != NULL};
    return gpu_create(window, &options, error);
}

// A window that was made for Vulkan is of no use to the other backend, so it goes with a failure.
static Backend *open_one(BackendChoice choice, const WindowOptions *wanted, Window **window,
                         Error *error) {
    if (!wanted)
        return backends_create(choice, NULL, error);
    WindowOptions options = *wanted;
    options.vulkan = choice != BACKEND_SOFTWARE;
    *window = window_create(&options, error);
    Backend *backend = *window ? backends_create(choice, *window, error) : NULL;
    if (*window && !backend) {
        window_destroy(*window);
        *window = NULL;
    }
    return backend;
}

Backend *backends_open(const char *name, const WindowOptions *wanted, Window **window,
                       Error *error) {
    if (strcmp(name, "vulkan") == 0) {
        Backend *backend = open_one(BACKEND_ANY_VULKAN, wanted, window, error);
        if (!backend)
            error_prefix(error, "cannot use Vulkan (try --backend software)");
        return backend;
    }
    if (strcmp(name, "auto") == 0) {
        Backend *backend = open_one(BACKEND_HARDWARE_VULKAN, wanted, window, error);
        if (backend || gpu_failed_validation(error))
            return backend;
        report("using the software backend: %s", error->message);
    }
    return open_one(BACKEND_SOFTWARE, wanted, window, error);
}
