// Holds scripts to their limits on time and memory, and names the line that passed one. A script
// cannot catch that: the process halts. One Lua state is guarded at a time.
#pragma once

#include "script/vm.h"

typedef enum Allowance { ALLOW_CALLBACK, ALLOW_LOADING, ALLOW_ANY_TIME } Allowance;

// `L` has its libraries open.
void guard_start(lua_State *L);
// Call it before closing the state.
void guard_stop(void);
// For watchdog_allow.
double guard_seconds(Allowance allowance);
