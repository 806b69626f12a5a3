// Mirrors Constants in src/render/vulkan/pipelines.h.
layout(push_constant) uniform Constants {
    mat4 view_projection; // from the frame's pixels to clip space
    ivec2 origin;         // of the frame, in the attachment's pixels
    vec2 shrink;          // pixels of the frame for each pixel of the attachment
    int tile_columns;     // of the bound texture
} constants;
