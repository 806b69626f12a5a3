#include "platform/surface.h"

#include <SDL.h>
#include <SDL_vulkan.h>

#if defined(__SANITIZE_ADDRESS__) && defined(__linux__)
#include <dlfcn.h>

// Keeps drivers and layers loaded. Once one is gone, the leak check reports whatever its globals
// held, and cannot name the library for a suppression.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
#endif

// SDL opens the same library for a window, so both see one loader.
static const char *loader_name(void) {
    const char *chosen = SDL_getenv("SDL_VULKAN_LIBRARY");
    if (chosen && *chosen)
        return chosen;
#if defined(_WIN32)
    return "vulkan-1.dll";
#elif defined(__APPLE__)
    return "libvulkan.1.dylib";
#else
    return "libvulkan.so.1";
#endif
}

bool surface_open_loader(VulkanLoader *loader, Error *error) {
    *loader = (VulkanLoader){.library = SDL_LoadObject(loader_name())};
    if (loader->library)
        loader->entry = (void (*)(void))SDL_LoadFunction(loader->library, "vkGetInstanceProcAddr");
    if (loader->entry)
        return true;
    error_set(error, "there is no Vulkan loader (%s)", SDL_GetError());
    surface_close_loader(loader);
    return false;
}

void surface_close_loader(VulkanLoader *loader) {
    if (loader->library)
        SDL_UnloadObject(loader->library);
    *loader = (VulkanLoader){0};
}

bool surface_extensions(const Window *window, const char *names[SURFACE_MAX_EXTENSIONS],
                        unsigned *count, Error *error) {
    *count = SURFACE_MAX_EXTENSIONS;
    return SDL_Vulkan_GetInstanceExtensions(window_native(window), count, names) ||
           error_set(error, "Vulkan cannot present to the window (%s)", SDL_GetError());
}

bool surface_create(const Window *window, void *instance, uint64_t *surface, Error *error) {
    VkSurfaceKHR created;
    if (!SDL_Vulkan_CreateSurface(window_native(window), instance, &created))
        return error_set(error, "Vulkan cannot present to the window (%s)", SDL_GetError());
    *surface = (uint64_t)created;
    return true;
}
