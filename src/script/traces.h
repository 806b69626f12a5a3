// Finds the game's line in code that LuaJIT has compiled, where no hook fires and the Lua stack is
// out of date. The calls are noted as each trace is compiled, so running it costs nothing more.
#pragma once

#include <stdint.h>

#include "script/vm.h"

void traces_follow(lua_State *L);
// The rest is for the scripts' thread, or for another while that is held.
// Whether the address lies in a trace.
bool traces_note(uintptr_t address);
// The calls, as traceback_list_calls gives them, of the newest trace that was noted, or NULL. An
// outer loop is compiled after those in it.
const char *traces_found(void);
// Visits the machine code of each.
void traces_visit(void (*visit)(uintptr_t start, uintptr_t end));
