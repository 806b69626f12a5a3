// Aseprite's blend modes, with its rounding, on 0xAARRGGBB colours that are not premultiplied.
#pragma once

#include <stdint.h>

// Numbered as in its files.
typedef enum AsepriteBlend {
    ASEPRITE_NORMAL,
    ASEPRITE_MULTIPLY,
    ASEPRITE_SCREEN,
    ASEPRITE_OVERLAY,
    ASEPRITE_DARKEN,
    ASEPRITE_LIGHTEN,
    ASEPRITE_COLOR_DODGE,
    ASEPRITE_COLOR_BURN,
    ASEPRITE_HARD_LIGHT,
    ASEPRITE_SOFT_LIGHT,
    ASEPRITE_DIFFERENCE,
    ASEPRITE_EXCLUSION,
    ASEPRITE_HUE,
    ASEPRITE_SATURATION,
    ASEPRITE_COLOR,
    ASEPRITE_LUMINOSITY,
    ASEPRITE_ADDITION,
    ASEPRITE_SUBTRACT,
    ASEPRITE_DIVIDE,
    ASEPRITE_BLEND_COUNT,
} AsepriteBlend;

// `opacity` is from 0 to 255.
uint32_t aseprite_blend(AsepriteBlend mode, uint32_t below, uint32_t above, int opacity);
