// What a zip archive's directory says of its files. PhysicsFS reads the files, but checks neither
// their checksums nor how they are compressed.
#pragma once

#include "base/source.h"
#include "base/text.h"

typedef struct ZipDirectory ZipDirectory;

// NULL where the archive has no directory that can be read.
ZipDirectory *zip_directory_read(ByteSource archive);
void zip_directory_destroy(ZipDirectory *directory);
// Holds the file at `path` to its entry. It reads all of `contents`, unless the file has passed
// before. The caller adds the path to a message.
bool zip_check_file(ZipDirectory *directory, const char *path, ByteSource contents, Error *error);
