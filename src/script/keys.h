// The one order of table keys: numbers, strings, false and true, then the rest as they were made.
#pragma once

#include <stdint.h>

#include "script/vm.h"

// The allocator writes a serial number before each block, so that tables, functions and coroutines
// have an order that does not depend on their addresses.
typedef struct Serials {
    uint64_t last;
    lua_State *allocator_owner; // an empty state; LuaJIT's allocator is much faster than malloc
    lua_Alloc allocate;
    void *context;
} Serials;

// Like luaL_newstate. `serials` outlasts the state, and is then destroyed.
lua_State *serial_new_state(Serials *serials);
void serials_destroy(Serials *serials);
// Only for such a state.
uint64_t serial_of(lua_State *L, int index);
// Numbers a table as if it had just been made.
void serial_renew(lua_State *L, int index);
// Moves a table to after all that are numbered as they were made, where it goes by `hash`.
void serial_replace(lua_State *L, int index, uint64_t hash);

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
