// The standard functions through which a script can recurse on the C stack, which LuaJIT would let
// it overflow: those that resume a coroutine, string.gsub and load. Here they raise an error first,
// and note which coroutines are running.
#pragma once

#include "script/vm.h"

typedef struct RunningThread {
    lua_State *L;
    const struct RunningThread *resumer; // NULL for the main thread
} RunningThread;

// Puts them in the libraries of `L`. It serves one Lua state at a time.
void nesting_open(lua_State *L);
// It may be asked from another thread while this one is stopped.
const RunningThread *nesting_innermost(void);
