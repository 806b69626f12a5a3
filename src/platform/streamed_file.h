// A file on the disk that is read a piece at a time, and so may be too large for memory.
#pragma once

#include <stdbool.h>

#include "base/source.h"

// False unless it is an ordinary file that can be read.
bool streamed_file_open(const char *path, ByteSource *file);
void streamed_file_close(ByteSource file);
