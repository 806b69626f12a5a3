// Chooses the sprites whose opaque pixels are drawn first, nearest first, so that a depth test can
// skip what lies behind them. The choice rests on guesses, and decides only how fast a frame is
// drawn: the fragment shader finds out which pixels are opaque.
#pragma once

#include "render/vulkan/gpu.h"
#include "render/vulkan/textures.h"

// Each takes two of the 65,536 values of the depth buffer, however many sprites lie between them.
enum { MAX_OCCLUDERS = 32767 };

// Starts as all zeros; release both arrays with array_free.
typedef struct Occluders {
    ARRAY(uint32_t) chosen; // indices of sprites, nearest first
    ARRAY(float) open;      // the share of each cell of the frame that they leave uncovered
} Occluders;

// Chooses none where a depth test would not pay.
void occluders_choose(Occluders *occluders, const Pass *pass, const Textures *textures,
                      GpuDepth depth);
