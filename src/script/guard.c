#include "script/guard.h"

#include <stdlib.h>
#include <string.h>

#include "base/halt.h"
#include "base/memory.h"
#include "platform/watchdog.h"
#include "script/blame.h"
#include "script/nesting.h"
#include "script/traces.h"

enum { USUAL_SECONDS = 10, LOADING_FACTOR = 3, SCRIPT_MIB = 1024, PROCESS_MIB = 8192 };

// Hooks and signal handlers take no context.
static struct {
    lua_State *L;
    lua_Alloc allocate;
    size_t bytes, most_bytes;
    double seconds;
    bool in_hook;
} guard;

static double setting(const char *name, double usual) {
    const char *text = getenv(name);
    if (!text || !*text)
        return usual;
    char *rest;
    double value = strtod(text, &rest);
    if (!*rest && value > 0 && value <= 1e6)
        return value;
    report("%s is \"%s\", expected a number above 0 and up to 1000000; using %g", name, text,
           usual);
    return usual;
}

double guard_seconds(Allowance allowance) {
    return allowance == ALLOW_ANY_TIME  ? 0
           : allowance == ALLOW_LOADING ? guard.seconds * LOADING_FACTOR
                                        : guard.seconds;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    guard.bytes += size - (block ? old_size : 0);
    if (size == 0)
        return guard.allocate(context, block, old_size, 0);
    if (guard.bytes > guard.most_bytes) {
        size_t mebibytes = guard.most_bytes >> 20;
        guard.most_bytes = SIZE_MAX;
        halt("scripts take more than the limit of %zu MiB of memory", mebibytes);
    }
    block = guard.allocate(context, block, old_size, size);
    if (!block)
        memory_exhausted();
    return block;
}

static void list_calls(void *context) {
    Error *calls = context;
    for (const RunningThread *thread = nesting_innermost(); thread; thread = thread->resumer)
        blame_list_calls(thread->L, calls->message, sizeof calls->message);
}

static void locate(void *unused, Error *error) {
    (void)unused;
    Error calls = {""};
    const char *compiled = guard.in_hook ? NULL : traces_sample();
    if (compiled)
        error_set(&calls, "%s", compiled);
    else
        watchdog_attempt(list_calls, &calls);
    if (!calls.message[0])
        return;
    Error cause = *error;
    const char *place = calls.message + strlen(CALL_PREFIX);
    error_set(error, "%.*s: %s%s", (int)strcspn(place, "\n"), place, cause.message, calls.message);
}

static void on_instruction(lua_State *L, lua_Debug *frame) {
    (void)L, (void)frame;
    guard.in_hook = true;
    watchdog_halt();
}

static void set_hooks(void *unused) {
    (void)unused;
    lua_sethook(nesting_innermost()->L, on_instruction, LUA_MASKCOUNT, 1);
}

static void on_alarm(void) {
    if (guard.L)
        watchdog_attempt(set_hooks, NULL);
}

static void on_sample(void) {
    traces_sample();
}

void guard_start(lua_State *L, bool has_window) {
    void *context;
    guard.L = L;
    guard.seconds = setting("MOTH_SCRIPT_SECONDS", USUAL_SECONDS);
    guard.most_bytes = (size_t)(setting("MOTH_SCRIPT_MEMORY", SCRIPT_MIB) * (1 << 20));
    guard.bytes = (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024 + lua_gc(L, LUA_GCCOUNTB, 0);
    guard.allocate = lua_getallocf(L, &context);
    lua_setallocf(L, allocate, context);
    nesting_open(L);
    traces_follow(L);
    halt_set_locator(locate, NULL);
    watchdog_start((WatchdogCalls){on_alarm, on_sample},
                   setting("MOTH_MEMORY", PROCESS_MIB) * (1 << 20), has_window);
}

// LuaJIT frees its heap only if it finds its own allocator.
void guard_stop(void) {
    void *context;
    lua_getallocf(guard.L, &context);
    lua_setallocf(guard.L, guard.allocate, context);
    halt_set_locator(NULL, NULL);
    guard.L = NULL;
}
