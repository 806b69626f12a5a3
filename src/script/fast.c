// Binds the hot functions: through the FFI on LuaJIT, where a compiled loop calls them directly,
// and through the C API on Lua 5.4.
#include "script/host.h"

#if VM_IS_LUAJIT

// Pushes ffi.cast(type, pointer), for a type that is on top of the stack.
static void cast(lua_State *L, void *pointer) {
    lua_getfield(L, LUA_REGISTRYINDEX, "ffi.cast");
    lua_insert(L, -2);
    lua_pushlightuserdata(L, pointer);
    lua_call(L, 2, 1);
}

void host_push_self(lua_State *L, Host *host) {
    lua_pushliteral(L, "void *");
    cast(L, host);
}

// Each start of a game shares the casts: LuaJIT never frees a function type, and has room for few.
static void push_fast(lua_State *L, const FastFunction *fast) {
    lua_pushlightuserdata(L, (void *)fast->function);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    lua_pushliteral(L, "double (*)(void *");
    for (int i = 0; i < fast->numbers; i++) {
        lua_pushliteral(L, ", double");
        lua_concat(L, 2);
    }
    lua_pushliteral(L, ")");
    lua_concat(L, 2);
    cast(L, (void *)fast->function);
    lua_pushlightuserdata(L, (void *)fast->function);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
}

#else

void host_push_self(lua_State *L, Host *host) {
    lua_pushlightuserdata(L, host);
}

static double call(void (*function)(void), int count, Host *host, const double *n) {
    typedef double D;
    switch (count) {
    case 0: return ((D(*)(Host *))function)(host);
    case 1: return ((D(*)(Host *, D))function)(host, n[0]);
    case 2: return ((D(*)(Host *, D, D))function)(host, n[0], n[1]);
    case 3: return ((D(*)(Host *, D, D, D))function)(host, n[0], n[1], n[2]);
    case 4: return ((D(*)(Host *, D, D, D, D))function)(host, n[0], n[1], n[2], n[3]);
    case 5: return ((D(*)(Host *, D, D, D, D, D))function)(host, n[0], n[1], n[2], n[3], n[4]);
    default:
        return ((D(*)(Host *, D, D, D, D, D, D))function)(host, n[0], n[1], n[2], n[3], n[4], n[5]);
    }
}

static int call_fast(lua_State *L) {
    const FastFunction *fast = lua_touserdata(L, lua_upvalueindex(1));
    double numbers[FAST_MAX_NUMBERS] = {0};
    for (int i = 0; i < fast->numbers; i++)
        numbers[i] = lua_tonumber(L, i + 2);
    vm_push_number(L, call(fast->function, fast->numbers, lua_touserdata(L, 1), numbers));
    return 1;
}

static void push_fast(lua_State *L, const FastFunction *fast) {
    lua_pushlightuserdata(L, (void *)fast);
    lua_pushcclosure(L, call_fast, 1);
}

#endif

void host_add_fast(lua_State *L, const FastFunction *functions) {
    for (; functions->name; functions++) {
        push_fast(L, functions);
        lua_setfield(L, -2, functions->name);
    }
}
