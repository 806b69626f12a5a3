// How a premultiplied source is mixed with what lies behind it. Both backends follow this table.
#pragma once

#include "base/pixels.h"
#include "schema/render.h"

// As in Vulkan and OpenGL.
typedef enum BlendFactor {
    FACTOR_ONE,
    FACTOR_DESTINATION_COLOR,
    FACTOR_ONE_MINUS_SOURCE_ALPHA,
} BlendFactor;

// Each channel, alpha too, becomes source * `source` + destination * `destination`. A source of 0
// must change nothing.
typedef struct BlendMode {
    BlendFactor source, destination;
    bool limits_color; // to the source's alpha first; a canvas may hold more light than alpha
    // It is BLEND_ALPHA with the source's alpha taken as 0, and so shares batches with that. No
    // Sprite has such a blend.
    bool drops_alpha;
} BlendMode;

static const BlendMode BLEND_MODES[BLEND_COUNT] = {
    [BLEND_ALPHA] = {.source = FACTOR_ONE, .destination = FACTOR_ONE_MINUS_SOURCE_ALPHA},
    [BLEND_ADD] = {.drops_alpha = true},
    [BLEND_MULTIPLY] = {.source = FACTOR_DESTINATION_COLOR,
                        .destination = FACTOR_ONE_MINUS_SOURCE_ALPHA,
                        .limits_color = true},
};

// These two take and give 0 to 255.
static inline uint32_t blend_factor(BlendFactor factor, uint32_t alpha, uint32_t destination) {
    switch (factor) {
    case FACTOR_ONE: break;
    case FACTOR_DESTINATION_COLOR: return destination;
    case FACTOR_ONE_MINUS_SOURCE_ALPHA: return 255 - alpha;
    }
    return 255;
}

static inline uint32_t blend_channel(const BlendMode *mode, uint32_t source, uint32_t alpha,
                                     uint32_t destination) {
    if (mode->limits_color)
        source = MIN(source, alpha);
    return MIN(divide_255(source * blend_factor(mode->source, alpha, destination) +
                          destination * blend_factor(mode->destination, alpha, destination)),
               255);
}
