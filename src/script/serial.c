#include "script/serial.h"

// Both VMs need their blocks aligned to 8 bytes and no more.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Serials *serials = context;
    uint64_t *header = block ? (uint64_t *)block - 1 : NULL;
    header = serials->allocate(serials->context, header, block ? old_size + sizeof *header : 0,
                               size ? size + sizeof *header : 0);
    if (!header || size == 0)
        return NULL;
    if (!block)
        *header = ++serials->last;
    return header + 1;
}

lua_State *serial_new_state(Serials *serials) {
    *serials = (Serials){.allocator_owner = luaL_newstate()};
    if (!serials->allocator_owner)
        return NULL;
    serials->allocate = lua_getallocf(serials->allocator_owner, &serials->context);
    return lua_newstate(allocate, serials);
}

void serials_destroy(Serials *serials) {
    if (serials->allocator_owner)
        lua_close(serials->allocator_owner);
}

uint64_t serial_of(lua_State *L, int index) {
    const void *block = lua_topointer(L, index);
    int type = lua_type(L, index);
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TTHREAD)
        return 0; // games are given nothing else
#if !VM_IS_LUAJIT
    if (type == LUA_TTHREAD)
        block = lua_getextraspace(lua_tothread(L, index));
    if (lua_iscfunction(L, index)) {
        // Without upvalues it is a bare address in the code, where the order is fixed.
        if (!lua_getupvalue(L, index, 1))
            return (uintptr_t)block | (uint64_t)1 << 63;
        lua_pop(L, 1);
    }
#endif
    return ((const uint64_t *)block)[-1];
}

void serial_renew(lua_State *L, int index) {
    void *serials;
    lua_getallocf(L, &serials);
    ((uint64_t *)lua_topointer(L, index))[-1] = ++((Serials *)serials)->last;
}

void serial_replace(lua_State *L, int index, uint64_t hash) {
    ((uint64_t *)lua_topointer(L, index))[-1] = (uint64_t)1 << 62 | hash >> 2;
}
