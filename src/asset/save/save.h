// The bytes of a save, to and from a run of items. A table's item is followed by each of its keys
// and values. docs/saves.md defines the format.
#pragma once

#include "base/text.h"

enum { SAVE_MAX_BYTES = 64 << 20 };

typedef enum SaveType {
    SAVE_BOOLEAN = 'b',
    SAVE_INTEGER = 'i',
    SAVE_REAL = 'd',
    SAVE_STRING = 's',
    SAVE_TABLE = 't',
    SAVE_REFERENCE = 'r',
} SaveType;

typedef struct SaveItem {
    SaveType type;
    // The value, the length of a string, the count of pairs, or the table that is referred to.
    // Tables are numbered from 1 as they appear.
    int64_t whole;
    double real;
    const char *bytes;
    // Only in reading: the table that holds it, or 0 for the save's value.
    int parent;
    bool is_key;
} SaveItem;

void save_begin(Text *file);
// False once the save has passed SAVE_MAX_BYTES.
bool save_add(Text *file, const SaveItem *item);
void save_end(Text *file);

typedef void SaveVisitor(void *context, const SaveItem *item);
// Visits each item, unless `visit` is NULL. Returns NULL, or what is wrong, such as "is damaged".
const char *save_parse(const Text *file, SaveVisitor *visit, void *context);
