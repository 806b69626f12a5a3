// The sizes of a game's picture, from its logical size to the pixels of its window.
#pragma once

#include "base/geometry.h"

typedef struct Viewport {
    Size logical;       // what the game sees
    Size frame;         // what it is drawn at
    Rect shown;         // where that goes in `window_px`
    Size window_px;     // the real resolution
    Size window_points; // the unit of mouse positions
} Viewport;

// Pixel art is drawn at its logical size and shown at a whole multiple, unless even once is too
// large. Other games are drawn at the size that they are shown.
Viewport viewport_fit(Size logical, bool pixel_art, Size window_px, Size window_points);
// For a picture that goes to no window.
Viewport viewport_offscreen(Size logical);

// From window points to logical pixels, in steps of 1/64.
Point viewport_mouse_to_logical(const Viewport *viewport, Point mouse);
Point viewport_logical_to_px(const Viewport *viewport, Point logical);
// For Moth's own text: the largest whole scale at which `wanted` fits the window, and at least 1.
int viewport_text_scale(const Viewport *viewport, Size wanted);
