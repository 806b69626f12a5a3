#include "script/traces.h"

#include <string.h>

#include "script/traceback.h"

enum { MOST_TRACES = 20000, CALLS_BYTES = 240 };

typedef struct Trace {
    uintptr_t start, end; // of its machine code
    char calls[CALLS_BYTES];
} Trace;

// Oldest first, and then the one that is being compiled. Only the pages in use take memory.
static Trace traces[MOST_TRACES + 1];
static int trace_count;
static const Trace *newest_seen;

// (event, number), with jit.util.tracemc as the upvalue.
static int on_trace(lua_State *L) {
    const char *event = lua_tostring(L, 1);
    Trace *trace = &traces[trace_count];
    if (strcmp(event, "flush") == 0) {
        trace_count = 0;
    } else if (strcmp(event, "start") == 0) {
        trace->calls[0] = '\0';
        traceback_list_calls(L, trace->calls, sizeof trace->calls);
    } else if (strcmp(event, "stop") == 0 && trace_count < MOST_TRACES) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushvalue(L, 2);
        lua_call(L, 1, 2);
        trace->start = (uintptr_t)lua_tonumber(L, -1);
        trace->end = trace->start + lua_rawlen(L, -2);
        trace_count++;
    }
    return 0;
}

void traces_follow(lua_State *L) {
    trace_count = 0;
    if (!VM_IS_LUAJIT)
        return;
    luaL_loadstring(L, "return jit.attach, require('jit.util').tracemc");
    lua_call(L, 0, 2);
    lua_pushcclosure(L, on_trace, 1);
    lua_pushliteral(L, "trace");
    lua_call(L, 2, 0);
}

bool traces_note(uintptr_t address) {
    for (const Trace *trace = traces; trace < traces + trace_count; trace++) {
        if (address >= trace->start && address < trace->end) {
            if (!newest_seen || trace > newest_seen)
                newest_seen = trace;
            return true;
        }
    }
    return false;
}

const char *traces_found(void) {
    return newest_seen ? newest_seen->calls : NULL;
}

void traces_visit(void (*visit)(uintptr_t start, uintptr_t end)) {
    for (int i = 0; i < trace_count; i++)
        visit(traces[i].start, traces[i].end);
}
