// Packed games: a zip archive whose comment, the trailer, holds a version and a checksum of the
// whole. docs/shipping.md defines the format.
#pragma once

#include "base/source.h"
#include "base/text.h"

// Zip without its 64-bit extension, in which the largest value of a field is an escape.
enum { PACK_VERSION = 2, PACK_MAX_FILES = 0xfffe };
#define PACK_MAX_BYTES INT64_C(0xfffffffe)

// May be asked to write again over what it already has.
typedef bool PackSink(void *context, int64_t offset, const void *bytes, size_t size, Error *error);

typedef struct PackWriter PackWriter;

// The caller keeps the pack within the limits above.
PackWriter *pack_writer_create(PackSink *sink, void *context);
void pack_writer_destroy(PackWriter *writer);
// The most that a pack takes for a file, and for itself.
int64_t pack_file_bytes(const char *path, int64_t size);
int64_t pack_own_bytes(void);

// For what goes in front of the first file, such as an executable.
bool pack_add_bytes(PackWriter *writer, const Text *text, Error *error);
bool pack_add_file(PackWriter *writer, const char *path, ByteSource source, Error *error);
// Whatever the sink holds past `size` is left over, and must be cut off.
bool pack_finish(PackWriter *writer, int64_t *size, Error *error);

// Whether it starts or ends as a pack does, of any version and in any state. It reads only the
// ends.
bool pack_recognise(ByteSource file);
// Reads all of it. The caller adds the file's name to a message.
bool pack_verify(ByteSource file, int *format, Error *error);
// Whether it starts as any zip archive does, and lacks the record that ends one.
bool pack_is_cut_zip(ByteSource file);
