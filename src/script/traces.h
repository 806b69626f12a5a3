// Finds the game's line in code that LuaJIT has compiled, where no hook fires and the Lua stack is
// out of date. The calls are noted as each trace is compiled, so running it costs nothing more.
#pragma once

#include "script/vm.h"

void traces_follow(lua_State *L);
// Looks at what this thread is running. Returns the calls, as blame_list_calls gives them, of the
// newest trace that any look has found, or NULL. An outer loop is compiled after those in it.
const char *traces_sample(void);
