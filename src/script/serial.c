#include "script/serial.h"

#include <stdlib.h>

// Both VMs need their blocks aligned to 8 bytes and no more.
void *serial_allocate(void *last_serial, void *block, size_t old_size, size_t size) {
    (void)old_size;
    uint64_t *header = block ? (uint64_t *)block - 1 : NULL;
    if (size == 0) {
        free(header);
        return NULL;
    }
    header = realloc(header, size + sizeof *header);
    if (!header)
        return NULL;
    if (!block)
        *header = ++*(uint64_t *)last_serial;
    return header + 1;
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
    void *last_serial;
    lua_getallocf(L, &last_serial);
    ((uint64_t *)lua_topointer(L, index))[-1] = ++*(uint64_t *)last_serial;
}

void serial_replace(lua_State *L, int index, uint64_t hash) {
    ((uint64_t *)lua_topointer(L, index))[-1] = (uint64_t)1 << 62 | hash >> 2;
}
