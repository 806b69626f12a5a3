// Cameras store a picture as the sensor saw it, and note in Exif data which way up it goes.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

// Replaces the pixels of a JPEG with upright ones. Other files, and damaged notes, change nothing.
void exif_turn_upright(const Text *file, Pixels *pixels);
