// moth.json: Lua values to and from JSON text.
#include "asset/json.h"
#include "script/blame.h"
#include "script/host.h"
#include "script/keys.h"

enum { MAX_DEPTH = 1000 }; // as in cJSON

static void push_value(lua_State *L, JsonItem item) {
    luaL_checkstack(L, 3, "JSON is nested too deeply");
    switch (item.type) {
    case JSON_NULL: lua_pushnil(L); return;
    case JSON_BOOLEAN: lua_pushboolean(L, item.number != 0); return;
    case JSON_NUMBER: vm_push_number(L, item.number); return;
    case JSON_STRING: lua_pushstring(L, item.string); return;
    default: lua_newtable(L);
    }
    int count = 0;
    for (const JsonValue *value = item.first; value;) {
        JsonItem inner = json_item(value);
        push_value(L, inner);
        if (item.type == JSON_OBJECT)
            lua_setfield(L, -2, inner.key);
        else
            lua_rawseti(L, -2, ++count);
        value = inner.next;
    }
}

static int push_document(lua_State *L) {
    push_value(L, json_item(lua_touserdata(L, 1)));
    return 1;
}

// (text, name)
static int decode_json(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size), *name = luaL_checkstring(L, 2);
    lua_pushcfunction(L, push_document);
    Json json;
    if (!json_parse(&json, name, text, size, &host_of(L)->script->error))
        return host_return_error(L);
    lua_pushlightuserdata(L, json.root);
    int status = lua_pcall(L, 1, 1, 0);
    json_free(&json);
    return status == 0 ? 1 : lua_error(L);
}

static void write_value(lua_State *L, Text *text, int depth);

static void write_table(lua_State *L, Text *text, int depth) {
    if (depth == MAX_DEPTH)
        blame_raise(L, "moth.json.encode: a table holds itself, or is nested too deeply");
    luaL_checkstack(L, 6, "JSON is nested too deeply");
    int table = lua_gettop(L), count;
    const Key *keys = keys_push_sorted(L, table, false, &count);
    bool object = count > 0 && keys[0].string;
    text_append(text, object ? "{" : "[", 1);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, table + 1, keys[i].position);
        if (object ? !keys[i].string : lua_type(L, -1) != LUA_TNUMBER || keys[i].number != i + 1)
            blame_raise(L, "moth.json.encode: a table must be a list without gaps, or have only "
                           "strings as keys");
        text_append(text, ",", i > 0);
        if (object) {
            json_write_string(text, keys[i].string, keys[i].size_or_serial);
            text_append(text, ":", 1);
        }
        lua_rawget(L, table);
        write_value(L, text, depth + 1);
    }
    text_append(text, object ? "}" : "]", 1);
    lua_pop(L, 2);
}

// Takes the value off the stack.
static void write_value(lua_State *L, Text *text, int depth) {
    size_t size;
    switch (lua_type(L, -1)) {
    case LUA_TNIL: text_format(text, "null"); break;
    case LUA_TBOOLEAN: text_format(text, "%s", lua_toboolean(L, -1) ? "true" : "false"); break;
    case LUA_TNUMBER:
        if (!isfinite(lua_tonumber(L, -1)))
            blame_raise(L, "moth.json.encode: JSON has no NaN or infinity");
        json_write_number(text, lua_tonumber(L, -1));
        break;
    case LUA_TSTRING: {
        const char *string = lua_tolstring(L, -1, &size);
        json_write_string(text, string, size);
        break;
    }
    case LUA_TTABLE: write_table(L, text, depth); break;
    default: blame_raise(L, "moth.json.encode: JSON cannot hold a %s", luaL_typename(L, -1));
    }
    lua_pop(L, 1);
}

static int encode_json(lua_State *L) {
    Text *text = &host_of(L)->script->scratch;
    text_clear(text);
    lua_settop(L, 1);
    write_value(L, text, 0);
    lua_pushlstring(L, text->items, text->count);
    return 1;
}

void bind_json(lua_State *L, Host *host) {
    host_add(L, host,
             (luaL_Reg[]){{"decode_json", decode_json}, {"encode_json", encode_json}, {0}});
}
