// The input is a save without its last line, since no mutation would get past the check there.
#include <inttypes.h>

#include "fuzz.h"
#include "script/host.h"

// Whatever reads can be written, and then reads again.
static const char ROUND_TRIP[] = "local host = ...\n"
                                 "local value, reason = host.read_save 'a'\n"
                                 "if value == nil then return assert(reason) end\n"
                                 "assert(host.write_save('b', value))\n"
                                 "assert(type(host.read_save 'b') == type(value))";

void fuzz(const Text *file) {
    Script script = {0};
    Host host = {.script = &script, .saves = saves_create_in_memory("fuzz")};
    Text save = {0};
    text_append(&save, file->items, file->count);
    text_format(&save, "check %016" PRIx64 "\n", bytes_hash(file->items, file->count));
    REQUIRE(saves_write(host.saves, "a", &save, &script.error));

    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, luaopen_base);
    lua_call(L, 0, 0);
    REQUIRE(luaL_loadstring(L, ROUND_TRIP) == 0);
    lua_newtable(L);
    host_add(L, &host, SAVE_BINDINGS);
    REQUIRE(lua_pcall(L, 1, 0, 0) == 0);
    lua_close(L);
    array_free(&save);
    array_free(&script.scratch);
    saves_destroy(host.saves);
}
