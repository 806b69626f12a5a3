// Gives tables, functions and coroutines an order that does not depend on their addresses: that in
// which they were made. The allocator writes a serial number before each block.
#pragma once

#include <stdint.h>

#include "script/vm.h"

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
