#include "render/vulkan/flights.h"

static bool create_flight(const Device *device, Flight *flight, Error *error) {
    const Functions *vk = device->vk;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = device->queue_family};
    if (!DEVICE_CREATE(device, CommandPool, &pool, &flight->pool, error))
        return false;
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = flight->pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return succeeded(vk->AllocateCommandBuffers(device->handle, &commands, &flight->commands),
                     "allocate a command buffer", error) &&
           DEVICE_CREATE(device, Fence, &fence, &flight->finished, error) &&
           device_create_semaphore(device, &flight->acquired, error);
}

bool flights_create(Flights *flights, const Device *device, Error *error) {
    flights->device = device;
    for (int i = 0; i < FLIGHT_COUNT; i++)
        if (!create_flight(device, &flights->ring[i], error))
            return false;
    return true;
}

static void destroy_retired(const Device *device, Flight *flight) {
    for (size_t i = 0; i < flight->retired.count; i++)
        image_destroy(device, &flight->retired.items[i]);
    flight->retired.count = 0;
}

void flights_destroy(Flights *flights) {
    const Device *device = flights->device;
    for (int i = 0; device && i < FLIGHT_COUNT; i++) {
        Flight *flight = &flights->ring[i];
        device->vk->DestroyCommandPool(device->handle, flight->pool, NULL);
        device->vk->DestroyFence(device->handle, flight->finished, NULL);
        device->vk->DestroySemaphore(device->handle, flight->acquired, NULL);
        buffer_destroy(device, &flight->staging);
        buffer_destroy(device, &flight->instances);
        destroy_retired(device, flight);
        array_free(&flight->retired);
    }
}

// A fence also covers everything that was submitted before its own commands.
static bool land(const Device *device, Flight *flight, Error *error) {
    const Functions *vk = device->vk;
    if (flight->submitted &&
        !(succeeded(vk->WaitForFences(device->handle, 1, &flight->finished, VK_TRUE, UINT64_MAX),
                    "finish drawing", error) &&
          succeeded(vk->ResetFences(device->handle, 1, &flight->finished), "reset a fence", error)))
        return false;
    flight->submitted = false;
    destroy_retired(device, flight);
    return true;
}

Flight *flights_open(Flights *flights, Error *error) {
    if (flights->ring[flights->newest].recording)
        return &flights->ring[flights->newest];
    const Device *device = flights->device;
    int oldest = (flights->newest + 1) % FLIGHT_COUNT;
    Flight *flight = &flights->ring[oldest];
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!land(device, flight, error) ||
        !succeeded(device->vk->ResetCommandPool(device->handle, flight->pool, 0), "reset commands",
                   error) ||
        !succeeded(device->vk->BeginCommandBuffer(flight->commands, &begin), "record commands",
                   error))
        return NULL;
    flights->newest = oldest;
    flight->recording = true;
    flight->staged_bytes = 0;
    return flight;
}

bool flights_submit(Flights *flights, VkSemaphore drawn, Error *error) {
    const Device *device = flights->device;
    Flight *flight = &flights->ring[flights->newest];
    VkPipelineStageFlags waiting_stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = drawn ? 1 : 0,
                         .pWaitSemaphores = &flight->acquired,
                         .pWaitDstStageMask = &waiting_stage,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &flight->commands,
                         .signalSemaphoreCount = drawn ? 1 : 0,
                         .pSignalSemaphores = &drawn};
    flight->recording = false;
    flight->submitted =
        buffer_flush(device, &flight->staging, flight->staged_bytes, error) &&
        succeeded(device->vk->EndCommandBuffer(flight->commands), "record commands", error) &&
        succeeded(device->vk->QueueSubmit(device->queue, 1, &info, flight->finished),
                  "submit commands", error);
    return flight->submitted;
}

bool flights_finish(Flights *flights, Error *error) {
    bool fine = flights_submit(flights, VK_NULL_HANDLE, error);
    for (int age = 1; fine && age <= FLIGHT_COUNT; age++)
        fine = land(flights->device, &flights->ring[(flights->newest + age) % FLIGHT_COUNT], error);
    return fine;
}

void flights_retire(Flights *flights, GpuImage *image) {
    if (image->handle)
        *array_push(&flights->ring[flights->newest].retired) = *image;
    *image = (GpuImage){0};
}
