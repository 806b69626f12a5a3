// Where a game's picture lies in its window.
#pragma once

#include "base/geometry.h"

typedef struct Letterbox {
    Size frame;    // what the game is drawn at
    Rect viewport; // where that goes, in the window's pixels
} Letterbox;

// Pixel art is drawn at its logical size and shown at a whole multiple, unless even once is too
// large. Other games are drawn at the size that they are shown.
Letterbox letterbox_fit(Size logical, bool pixel_art, Size window_px);

// From a mouse position in window points to logical pixels, in steps of 1/64.
Point letterbox_to_logical(Size logical, Rect viewport, Size window_px, Size window_points,
                           Point mouse);
