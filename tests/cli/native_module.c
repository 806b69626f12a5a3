// A C module for a trusted game to require as "lib.native".
#include <lua.h>

int luaopen_lib_native(lua_State *L);

int luaopen_lib_native(lua_State *L) {
    lua_pushliteral(L, "from C");
    return 1;
}
