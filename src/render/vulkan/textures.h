// The device's copies of textures, and the uploads that fill them.
//
// A texture can be larger than the 4096 texels that Vulkan guarantees, so it is cut into equal
// tiles, row after row, and each tile is a layer of one array image.
#pragma once

#include "render/vulkan/submissions.h"

enum {
    TILE_MAX_PX = 2048,
    // For each submission. It grows only where frame after frame uploads more.
    STAGING_MIN_BYTES = 4 << 20,
    STAGING_MAX_BYTES = 64 << 20,
    MAX_WAITING_COPIES = 256,
};

typedef struct TiledTexture {
    GpuImage image;
    int columns;
    const Texture *source;
} TiledTexture;

typedef struct Textures {
    Submissions *submissions;
    ARRAY(TiledTexture) by_id;
    // Staged in the open submission, to be recorded as one command. They go to one texture, and
    // none overlaps another.
    VkBufferImageCopy waiting[MAX_WAITING_COPIES];
    uint32_t waiting_count, waiting_id;
    size_t frame_bytes, last_frame_bytes; // staged
    size_t steady_bytes;                  // the most that two frames in a row have each staged
} Textures;

// The device is idle.
void textures_destroy(Textures *textures);

// As Backend's. Writing may submit commands, when the staging buffer is full.
bool textures_write(Textures *textures, const Texture *texture, Rect changed, Error *error);
void textures_drop(Textures *textures, uint32_t id);

void textures_end_frame(Textures *textures);
// Records the copy of the corner of `source` to `rect` of a texture that has been written.
void textures_copy(const Textures *textures, const Submission *submission, const GpuImage *source,
                   uint32_t id, Rect rect);

// submissions_open, with all writes so far recorded. Others open a submission only through this.
Submission *textures_open_submission(Textures *textures, Error *error);

// The texture has been written.
const TiledTexture *textures_get(const Textures *textures, uint32_t id);
