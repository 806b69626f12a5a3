// The device's copies of textures, and the uploads that fill them.
//
// A texture can be larger than the 4096 texels that Vulkan guarantees, so it is cut into tiles,
// row after row, and each tile is a layer of one array image.
#pragma once

#include "render/vulkan/flights.h"

enum {
    TILE_SHIFT = 11,
    TILE_SIZE_PX = 1 << TILE_SHIFT,
    STAGING_BYTES = 4 << 20, // for each flight, however much is uploaded
    MAX_WAITING_COPIES = 256,
};

typedef struct TiledTexture {
    Image image;
    int columns;
    const Texture *source;
} TiledTexture;

typedef struct Textures {
    Flights *flights;
    ARRAY(TiledTexture) by_id;
    // Staged in the open flight, to be recorded as one command. They go to one texture, and none
    // overlaps another.
    VkBufferImageCopy waiting[MAX_WAITING_COPIES];
    uint32_t waiting_count, waiting_id;
} Textures;

// The device is idle.
void textures_destroy(Textures *textures);

// As Backend's. Writing may submit flights, when their staging memory is full.
bool textures_write(Textures *textures, const Texture *texture, Rect changed, Error *error);
void textures_drop(Textures *textures, uint32_t id);

// flights_open, with all writes so far recorded. Others open a flight only through this.
Flight *textures_open_flight(Textures *textures, Error *error);

// The texture has been written.
const TiledTexture *textures_get(const Textures *textures, uint32_t id);
