// Frames in flight: the host records one while the device works on the one before.
#pragma once

#include "base/memory.h"
#include "render/vulkan/resources.h"

enum { FLIGHT_COUNT = 2 };

// One submission, and all that must be left alone until the device has finished it.
typedef struct Flight {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence finished;
    VkSemaphore acquired; // for the swapchain image that it draws to
    Buffer staging, instances;
    size_t staged_bytes;
    ARRAY(GpuImage) retired;
    bool recording, submitted;
} Flight;

typedef struct Flights {
    const Device *device;
    Flight ring[FLIGHT_COUNT];
    int newest;
} Flights;

bool flights_create(Flights *flights, const Device *device, Error *error);
// The device is idle.
void flights_destroy(Flights *flights);

// The flight that is being recorded. If none is, waits for the oldest and begins it anew.
Flight *flights_open(Flights *flights, Error *error);
// Submits the open flight. With `drawn`, it waits for its own `acquired` and signals `drawn`.
bool flights_submit(Flights *flights, VkSemaphore drawn, Error *error);
// Submits the open flight, and waits for all of them.
bool flights_finish(Flights *flights, Error *error);

// Takes the image, and destroys it once all commands so far have finished.
void flights_retire(Flights *flights, GpuImage *image);
