// The one order of table keys: numbers, strings, false and true, then the rest as they were made.
#pragma once

#include <stdint.h>

#include "script/vm.h"

typedef struct Key {
    int rank;
    int position; // in the order of lua_next, from 1
    double number;
    const char *string; // the table keeps it alive
    uint64_t size_or_serial;
} Key;

// `serials` says that the state has them; without, tables and functions are in no order.
Key key_at(lua_State *L, int index, int serials);
int key_compare(const void *a, const void *b);

// Pushes a list of the keys of the table at `index` in the order of lua_next, then a block that
// holds `count` Keys in the one order.
Key *keys_push_sorted(lua_State *L, int index, int serials, int *count);
