// moth.save: Lua values to and from the bytes of a save. docs/saves.md has the format. Reading
// builds values and runs nothing.
#include <inttypes.h>
#include <string.h>

#include "script/blame.h"
#include "script/host.h"
#include "script/keys.h"

#define HEADING "moth save "
enum { VERSION = 1, MAX_DEPTH = 200, CHECK_BYTES = sizeof "check 0123456789abcdef\n" - 1 };

// Stack slots while a save is written or read. TABLES maps tables to their numbers, or back.
enum { NAME = 1, VALUE, TABLES };

typedef struct Writer {
    lua_State *L;
    Text *text;
    int table_count;
} Writer;

static void write_value(Writer *writer, int depth);

static void write_number(lua_State *L, Text *text) {
#if !VM_IS_LUAJIT
    if (lua_isinteger(L, -1)) {
        text_format(text, "i%lld\n", (long long)lua_tointeger(L, -1));
        return;
    }
#endif
    double number = lua_tonumber(L, -1);
    if (VM_IS_LUAJIT && fabs(number) <= 0x1p53 && number == floor(number) &&
        (number != 0 || !signbit(number)))
        text_format(text, "i%lld\n", (long long)number);
    else
        text_format(text, "d%a\n", number);
}

static void write_table(Writer *writer, int depth) {
    lua_State *L = writer->L;
    if (depth == MAX_DEPTH)
        blame_raise(L, "moth.save.write: tables are nested more than %d deep", MAX_DEPTH);
    luaL_checkstack(L, 8, NULL);
    int table = lua_gettop(L), count;
    lua_pushvalue(L, table);
    lua_rawget(L, TABLES);
    if (!lua_isnil(L, -1)) {
        text_format(writer->text, "r%d\n", (int)lua_tointeger(L, -1));
        lua_settop(L, table);
        return;
    }
    lua_pushvalue(L, table);
    lua_pushinteger(L, ++writer->table_count);
    lua_rawset(L, TABLES);

    const Key *keys = keys_push_sorted(L, table, host_of(L)->script->setup.repeatable, &count);
    text_format(writer->text, "t%d\n", count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, table + 2, keys[i].position);
        lua_pushvalue(L, -1);
        write_value(writer, depth + 1);
        lua_rawget(L, table);
        write_value(writer, depth + 1);
    }
    lua_settop(L, table);
}

// Takes the value off the stack.
static void write_value(Writer *writer, int depth) {
    lua_State *L = writer->L;
    size_t size;
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN: text_format(writer->text, "b%d\n", lua_toboolean(L, -1)); break;
    case LUA_TNUMBER: write_number(L, writer->text); break;
    case LUA_TSTRING: {
        const char *string = lua_tolstring(L, -1, &size);
        text_format(writer->text, "s%zu ", size);
        text_append(writer->text, string, MIN(size, SAVE_MAX_BYTES));
        text_append(writer->text, "\n", 1);
        break;
    }
    case LUA_TTABLE: write_table(writer, depth); break;
    default: blame_raise(L, "moth.save.write: a save cannot hold a %s", luaL_typename(L, -1));
    }
    if (writer->text->count > SAVE_MAX_BYTES)
        blame_raise(L, "moth.save.write: a save may have at most %d MiB", SAVE_MAX_BYTES >> 20);
    lua_pop(L, 1);
}

typedef struct Reader {
    lua_State *L;
    const char *at, *end; // a NUL or the check follows `end`, so no conversion runs off
    int table_count;
} Reader;

static bool read_value(Reader *reader, int depth);

static bool read_table(Reader *reader, long long count, int depth) {
    lua_State *L = reader->L;
    if (depth == MAX_DEPTH || !lua_checkstack(L, 4))
        return false;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, TABLES, ++reader->table_count);
    for (; count > 0; count--) {
        if (!read_value(reader, depth + 1) ||
            (lua_type(L, -1) == LUA_TNUMBER && isnan(lua_tonumber(L, -1))) ||
            !read_value(reader, depth + 1))
            return false;
        lua_rawset(L, -3);
    }
    return true;
}

static bool read_value(Reader *reader, int depth) {
    lua_State *L = reader->L;
    if (reader->at >= reader->end)
        return false;
    char type = *reader->at++, *after;
    long long whole = 0;
    if (type == 'd') {
        // LuaJIT keeps pointers in NaNs, so only the plain one may reach it.
        double number = strtod(reader->at, &after);
        lua_pushnumber(L, isnan(number) ? NAN : number);
    } else {
        whole = strtoll(reader->at, &after, 10);
    }
    if (after == reader->at || after >= reader->end)
        return false;
    reader->at = after + 1;

    switch (type) {
    case 'd': return true;
    case 'b': lua_pushboolean(L, whole != 0); return true;
    case 'i': lua_pushinteger(L, whole); return true;
    case 't': return read_table(reader, whole, depth);
    case 'r':
        lua_rawgeti(L, TABLES, (int)CLAMP(whole, 0, reader->table_count + 1));
        return !lua_isnil(L, -1);
    case 's':
        if (whole < 0 || whole >= reader->end - reader->at)
            return false;
        lua_pushlstring(L, reader->at, (size_t)whole);
        reader->at += whole + 1;
        return true;
    default: return false;
    }
}

// Pushes the value of a save, or else says what is wrong with it.
static const char *decode(lua_State *L, const Text *file) {
    const char *start = text_string(file);
    char *body = NULL;
    if (strncmp(start, HEADING, strlen(HEADING)) != 0 ||
        file->count < strlen(HEADING) + CHECK_BYTES)
        return "is damaged: it is not a Moth save";
    if (strtol(start + strlen(HEADING), &body, 10) > VERSION)
        return "was written by a newer version of Moth";
    const char *end = start + file->count - CHECK_BYTES;
    if (strtoull(end + strlen("check "), NULL, 16) != bytes_hash(start, end - start))
        return "is damaged: it is cut short or was changed";
    lua_settop(L, VALUE);
    lua_newtable(L);
    Reader reader = {L, body + 1, end, 0};
    return read_value(&reader, 0) && reader.at == end ? NULL : "is damaged: its data is malformed";
}

static const char *check_name(lua_State *L) {
    Host *host = host_of(L);
    size_t size;
    const char *name = luaL_checklstring(L, NAME, &size);
    if (!saves_check_name(host->saves, strlen(name) == size ? name : "", &host->script->error))
        blame_raise(L, "moth.save: %s", host->script->error.message);
    return name;
}

static int read_save(lua_State *L) {
    Script *script = host_of(L)->script;
    const char *name = check_name(L);
    if (saves_read(host_of(L)->saves, name, &script->scratch, &script->error) != SAVE_FOUND)
        return host_return_error(L);
    const char *fault = decode(L, &script->scratch);
    if (!fault)
        return 1;
    error_set(&script->error, "the save \"%s\" %s", name, fault);
    report("%s", script->error.message);
    return host_return_error(L);
}

static bool protect_old_save(lua_State *L, const char *name) {
    Host *host = host_of(L);
    Text *old = &host->script->scratch;
    Error *error = &host->script->error;
    SaveResult result = saves_read(host->saves, name, old, error);
    if (result != SAVE_FOUND)
        return result == SAVE_ABSENT;
    return !decode(L, old) || saves_keep_damaged(host->saves, name, old, error);
}

// (name, value). A nil value removes the save.
static int write_save(lua_State *L) {
    Script *script = host_of(L)->script;
    const char *name = check_name(L);
    lua_settop(L, VALUE);
    bool ok = protect_old_save(L, name);
    if (ok && lua_isnil(L, VALUE)) {
        ok = saves_remove(host_of(L)->saves, name, &script->error);
    } else if (ok) {
        Text *text = &script->scratch;
        text_clear(text);
        text_format(text, HEADING "%d\n", VERSION);
        lua_settop(L, VALUE);
        lua_newtable(L);
        lua_pushvalue(L, VALUE);
        write_value(&(Writer){L, text, 0}, 0);
        text_format(text, "check %016" PRIx64 "\n", bytes_hash(text->items, text->count));
        ok = saves_write(host_of(L)->saves, name, text, &script->error);
    }
    if (!ok) {
        report("%s", script->error.message);
        return host_return_error(L);
    }
    lua_pushboolean(L, true);
    return 1;
}

void bind_saves(lua_State *L, Host *host) {
    host_add(L, host, (luaL_Reg[]){{"read_save", read_save}, {"write_save", write_save}, {0}});
}
