// The spans that Moth's Lua adds to a profile. Without one, `host` has no `profile_span`.
#include "script/host.h"

double fast_profile_now(Host *host) {
    return (double)profile_now_ns(host->script->setup.profile);
}

// (lane, category, name, start, end, objects); the last may be nil.
static int profile_span(lua_State *L) {
    profile_add(host_of(L)->script->setup.profile,
                &(TimeSpan){(ProfileLane)lua_tointeger(L, 1), luaL_checkstring(L, 2),
                            luaL_checkstring(L, 3), (int64_t)lua_tonumber(L, 4),
                            (int64_t)lua_tonumber(L, 5), lua_isnumber(L, 6) ? "objects" : NULL,
                            (int64_t)lua_tonumber(L, 6)});
    return 0;
}

void bind_profile(lua_State *L, Host *host) {
    if (!host->script->setup.profile)
        return;
    host_add(L, host, (luaL_Reg[]){{"profile_span", profile_span}, {0}});
}
