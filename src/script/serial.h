// Gives tables, functions and coroutines an order that does not depend on their addresses: that in
// which they were made. The allocator writes a serial number before each block.
#pragma once

#include <stdint.h>

#include "script/vm.h"

// A lua_Alloc whose user data points to a uint64_t, the last serial given.
void *serial_allocate(void *last_serial, void *block, size_t old_size, size_t size);
// Only for a state that uses serial_allocate.
uint64_t serial_of(lua_State *L, int index);
// Numbers a table as if it had just been made.
void serial_renew(lua_State *L, int index);
// Moves a table to after all that are numbered as they were made, where it goes by `hash`.
void serial_replace(lua_State *L, int index, uint64_t hash);
