// BMP files. stb_image lacks run-length encoding, and the header that Photoshop writes for alpha.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

// False for any other file. The size is as written, and not checked.
bool bmp_recognise(const Text *file, Size *size);
// Fills pixels of that size with colours that are not premultiplied.
bool bmp_decode(const Text *file, const Pixels *pixels, Error *error);
