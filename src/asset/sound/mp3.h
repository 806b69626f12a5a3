// An MP3 states its length in an optional first frame, the Xing header. Without one, libsndfile
// guesses from the first bit rate and plays no further than its guess. So Moth counts the frames,
// and makes the header up.
#pragma once

#include "asset/sound/sound.h"

// The file is to be read as `bytes`, and then its own from `skipped` on.
typedef struct Mp3Header {
    uint8_t bytes[1440];
    int64_t size, skipped;
} Mp3Header;

// Leaves the header alone for a file that has one, or is no MP3.
void mp3_supply_header(ByteSource file, Mp3Header *header);
