// BMP files with run-length encoding, of 4 or 8 bits a pixel, which stb_image does not read.
#pragma once

#include "base/pixels.h"
#include "base/text.h"

// False for any other file. The size is as written, and not checked.
bool bmp_rle_recognise(const Text *file, Size *size);
// Fills pixels of that size. Those that the file skips take the palette's first colour.
bool bmp_rle_decode(const Text *file, const Pixels *pixels, Error *error);
