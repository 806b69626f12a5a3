// Picture files to and from premultiplied pixels.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

// PNG, JPEG, BMP, TGA, or the first frame of a GIF. A side above `max_size` is refused before
// anything is decoded. The caller destroys `pixels`, and adds the file's name to a message.
bool image_decode(const Text *file, int max_size, Pixels *pixels, Error *error);

// Appends a PNG without alpha, for a picture that is opaque.
void image_encode_png(const Pixels *pixels, Text *file);
