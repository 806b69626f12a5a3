// Mirrors Constants in src/render/vulkan/device.h.
layout(push_constant) uniform Constants {
    // For sprites, from the pass's pixels to clip space. For presenting, from the window's pixels to
    // the picture's.
    vec2 scale;
    ivec2 origin;    // of the picture in the window
    ivec2 tile_size; // of the bound texture
    int tile_columns;
} constants;
