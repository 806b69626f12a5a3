// Keys, buttons, the mouse and typed text.
#include "script/host.h"

static Input *input_of(const Host *host) {
    return host->script->setup.input;
}

// An id may date from before a restart.
double fast_input_state(Host *host, double id, InputQuestion question) {
    Input *input = input_of(host);
    if (!input_has_id(input, id))
        return 0;
    input_note_read(input, (int)id);
    switch (question) {
    case ASK_DOWN: return input_down(input, (int)id);
    case ASK_PRESSED: return input_pressed(input, (int)id);
    case ASK_RELEASED: return input_released(input, (int)id);
    case ASK_REPEATED: return input_repeated(input, (int)id);
    case ASK_CONSUME: return input_consume(input, (int)id);
    default: return input_amount(input, (int)id);
    }
}

double fast_pointer(Host *host, PointerAxis which) {
    Point point = which == AXIS_MOUSE_X || which == AXIS_MOUSE_Y ? input_mouse(input_of(host))
                                                                 : input_wheel(input_of(host));
    return which == AXIS_MOUSE_X || which == AXIS_WHEEL_X ? point.x : point.y;
}

bool fast_focused(Host *host) {
    return input_focused(input_of(host));
}

static int find_input(lua_State *L) {
    Host *host = host_of(L);
    int id = input_find(input_of(host), luaL_checkstring(L, 1), &host->script->error);
    if (!id)
        return host_return_error(L);
    lua_pushinteger(L, id);
    return 1;
}

static int bind_action(lua_State *L) {
    Host *host = host_of(L);
    if (!input_bind(input_of(host), luaL_checkstring(L, 1), host_check_names(L, 2),
                    &host->script->error))
        return host_return_error(L);
    lua_pushboolean(L, true);
    return 1;
}

static int any_pressed(lua_State *L) {
    ControlName name = input_any_pressed(input_of(host_of(L)));
    lua_pushstring(L, name.string[0] ? name.string : NULL);
    return 1;
}

static int typed_text(lua_State *L) {
    input_note_text_read(input_of(host_of(L)));
    lua_pushstring(L, input_text(input_of(host_of(L))));
    return 1;
}

void bind_input(lua_State *L, Host *host) {
    static const luaL_Reg FUNCTIONS[] = {{"find_input", find_input},
                                         {"bind_action", bind_action},
                                         {"any_pressed", any_pressed},
                                         {"typed_text", typed_text},
                                         {0}};
    host_add(L, host, FUNCTIONS);
}
