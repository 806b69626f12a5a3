#include "render/vulkan/submissions.h"

static bool create_submission(const Device *device, Submission *submission, Error *error) {
    const Functions *vk = device->vk;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = device->queue_family};
    if (!DEVICE_CREATE(device, CommandPool, &pool, &submission->pool, error))
        return false;
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = submission->pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return succeeded(vk->AllocateCommandBuffers(device->handle, &commands, &submission->commands),
                     "allocate a command buffer", error) &&
           DEVICE_CREATE(device, Fence, &fence, &submission->finished, error) &&
           device_create_semaphore(device, &submission->acquired, error);
}

bool submissions_create(Submissions *submissions, const Device *device, Error *error) {
    submissions->device = device;
    for (int i = 0; i < SUBMISSION_COUNT; i++)
        if (!create_submission(device, &submissions->ring[i], error))
            return false;
    return true;
}

static void destroy_retired(const Device *device, Submission *submission) {
    for (size_t i = 0; i < submission->retired.count; i++)
        image_destroy(device, &submission->retired.items[i]);
    submission->retired.count = 0;
}

void submissions_destroy(Submissions *submissions) {
    const Device *device = submissions->device;
    for (int i = 0; device && i < SUBMISSION_COUNT; i++) {
        Submission *submission = &submissions->ring[i];
        device->vk->DestroyCommandPool(device->handle, submission->pool, NULL);
        device->vk->DestroyFence(device->handle, submission->finished, NULL);
        device->vk->DestroySemaphore(device->handle, submission->acquired, NULL);
        buffer_destroy(device, &submission->staging);
        buffer_destroy(device, &submission->instances);
        destroy_retired(device, submission);
        array_free(&submission->retired);
    }
}

// A fence also covers everything that was submitted before its own commands.
static bool wait_for(const Device *device, Submission *submission, Error *error) {
    const Functions *vk = device->vk;
    if (submission->submitted &&
        !(succeeded(
              vk->WaitForFences(device->handle, 1, &submission->finished, VK_TRUE, UINT64_MAX),
              "finish drawing", error) &&
          succeeded(vk->ResetFences(device->handle, 1, &submission->finished), "reset a fence",
                    error)))
        return false;
    submission->submitted = false;
    destroy_retired(device, submission);
    return true;
}

Submission *submissions_open(Submissions *submissions, Error *error) {
    if (submissions->ring[submissions->newest].recording)
        return &submissions->ring[submissions->newest];
    const Device *device = submissions->device;
    int oldest = (submissions->newest + 1) % SUBMISSION_COUNT;
    Submission *submission = &submissions->ring[oldest];
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!wait_for(device, submission, error) ||
        !succeeded(device->vk->ResetCommandPool(device->handle, submission->pool, 0),
                   "reset commands", error) ||
        !succeeded(device->vk->BeginCommandBuffer(submission->commands, &begin), "record commands",
                   error))
        return NULL;
    submissions->newest = oldest;
    submission->recording = true;
    submission->staged_bytes = 0;
    return submission;
}

bool submissions_submit(Submissions *submissions, VkSemaphore drawn, Error *error) {
    const Device *device = submissions->device;
    Submission *submission = &submissions->ring[submissions->newest];
    VkPipelineStageFlags waiting_stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = drawn ? 1 : 0,
                         .pWaitSemaphores = &submission->acquired,
                         .pWaitDstStageMask = &waiting_stage,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &submission->commands,
                         .signalSemaphoreCount = drawn ? 1 : 0,
                         .pSignalSemaphores = &drawn};
    submission->recording = false;
    submission->submitted =
        succeeded(device->vk->EndCommandBuffer(submission->commands), "record commands", error) &&
        succeeded(device->vk->QueueSubmit(device->queue, 1, &info, submission->finished),
                  "submit commands", error);
    return submission->submitted;
}

bool submissions_finish(Submissions *submissions, Error *error) {
    bool fine = submissions_submit(submissions, VK_NULL_HANDLE, error);
    for (int age = 1; fine && age <= SUBMISSION_COUNT; age++)
        fine = wait_for(submissions->device,
                        &submissions->ring[(submissions->newest + age) % SUBMISSION_COUNT], error);
    return fine;
}

void submissions_retire(Submissions *submissions, GpuImage *image) {
    if (image->color.handle)
        *array_push(&submissions->ring[submissions->newest].retired) = *image;
    *image = (GpuImage){0};
}
