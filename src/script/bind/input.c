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
    ButtonState state = input_state(input, (int)id);
    switch (question) {
    case ASK_DOWN: return state.down;
    case ASK_PRESSED: return state.pressed;
    case ASK_RELEASED: return state.released;
    case ASK_REPEATED: return state.repeated;
    case ASK_CONSUME: return input_consume(input, (int)id);
    default: return state.amount;
    }
}

double fast_pointer(Host *host, PointerAxis which) {
    const InputFrame *frame = input_frame(input_of(host));
    Point point = which == AXIS_MOUSE_X || which == AXIS_MOUSE_Y ? frame->mouse : frame->wheel;
    return which == AXIS_MOUSE_X || which == AXIS_WHEEL_X ? point.x : point.y;
}

bool fast_focused(Host *host) {
    return !input_frame(input_of(host))->unfocused;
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
    lua_pushstring(L, text_string(&input_frame(input_of(host_of(L)))->text));
    return 1;
}

const luaL_Reg INPUT_BINDINGS[] = {
    BINDING(find_input), BINDING(bind_action), BINDING(any_pressed), BINDING(typed_text), {0},
};
