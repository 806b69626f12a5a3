// Cameras store a picture as the sensor saw it, and note in Exif data which way up it goes.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

// Replaces what stb_image gave for a JPEG or a TGA with upright pixels. Other files, and damaged
// Exif data, change nothing.
void exif_turn_upright(const Text *file, Pixels *pixels);
