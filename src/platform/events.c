#include "platform/events.h"

#include <SDL.h>

#include "base/memory.h"
#include "platform/keyboard.h"

#define DEAD_ZONE 0.2

struct Events {
    Keyboard keyboard;
    SDL_GameController *pads[PAD_COUNT];
    int pad_values[PAD_COUNT][PAD_CONTROLS];
    double pad_axes[PAD_COUNT][SDL_CONTROLLER_AXIS_MAX]; // from -1 to 1
    EventHandler *handler;
    void *context;
};

Events *events_create(void) {
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0)
        SDL_Log("gamepads will not work: %s", SDL_GetError());
    Events *events = memory_zeroed(1, sizeof *events);
    keyboard_open(&events->keyboard);
    return events;
}

void events_destroy(Events *events) {
    keyboard_close(&events->keyboard);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER); // closes the pads
    free(events);
}

void events_set_text_input(Events *events, bool on) {
    keyboard_set_text_input(&events->keyboard, on);
}

static void send(Events *events, Event event) {
    events->handler(events->context, &event);
}

static void on_mouse_button(Events *events, const SDL_MouseButtonEvent *button) {
    if (button->button < SDL_BUTTON_LEFT || button->button > SDL_BUTTON_X2)
        return;
    send(events, (Event){EVENT_MOUSE, .point = {button->x, button->y}});
    send(events, (Event){EVENT_CONTROL, .control = CONTROL_MOUSE + button->button - SDL_BUTTON_LEFT,
                         .value = button->state == SDL_PRESSED ? CONTROL_FULL : 0});
}

static void set_pad_control(Events *events, int pad, int control, int value) {
    if (events->pad_values[pad][control] == value)
        return;
    events->pad_values[pad][control] = value;
    send(events, (Event){EVENT_CONTROL, .control = CONTROL_PADS + pad * PAD_CONTROLS + control,
                         .value = value});
}

static int find_pad(const Events *events, SDL_JoystickID id) {
    SDL_GameController *controller = SDL_GameControllerFromInstanceID(id);
    for (int pad = 0; controller && pad < PAD_COUNT; pad++)
        if (events->pads[pad] == controller)
            return pad;
    return -1;
}

// A pad takes the first free place, and keeps it while others come and go.
static void open_pads(Events *events) {
    for (int device = 0; device < SDL_NumJoysticks(); device++) {
        if (!SDL_IsGameController(device) ||
            find_pad(events, SDL_JoystickGetDeviceInstanceID(device)) >= 0)
            continue;
        int pad = 0;
        while (pad < PAD_COUNT && events->pads[pad])
            pad++;
        if (pad < PAD_COUNT)
            events->pads[pad] = SDL_GameControllerOpen(device);
    }
}

static void close_pad(Events *events, int pad) {
    for (int control = 0; control < PAD_CONTROLS; control++)
        set_pad_control(events, pad, control, 0);
    SDL_zeroa(events->pad_axes[pad]);
    SDL_GameControllerClose(events->pads[pad]);
    events->pads[pad] = NULL;
    open_pads(events);
}

// One coordinate of a vector whose length loses the dead zone, and whose direction stays.
static int past_dead_zone(double coordinate, double length) {
    if (coordinate <= 0 || length <= DEAD_ZONE)
        return 0;
    double amount = (MIN(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE);
    return (int)lround(coordinate / length * amount * CONTROL_FULL);
}

static void on_pad_axis(Events *events, int pad, int axis, int travel) {
    double *axes = events->pad_axes[pad];
    axes[axis] = (double)travel / SDL_JOYSTICK_AXIS_MAX;
    if (axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        set_pad_control(events, pad, PAD_TRIGGERS + axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT,
                        past_dead_zone(axes[axis], axes[axis]));
        return;
    }
    int x = axis - axis % 2, y = x + 1;
    double length = hypot(axes[x], axes[y]);
    for (int i = x; i <= y; i++) {
        set_pad_control(events, pad, PAD_STICKS + 2 * i, past_dead_zone(-axes[i], length));
        set_pad_control(events, pad, PAD_STICKS + 2 * i + 1, past_dead_zone(axes[i], length));
    }
}

static void on_pad(Events *events, const SDL_Event *native) {
    int pad = find_pad(events, native->cdevice.which); // the three kinds begin alike
    if (pad < 0)
        return;
    if (native->type == SDL_CONTROLLERDEVICEREMOVED)
        close_pad(events, pad);
    else if (native->type == SDL_CONTROLLERAXISMOTION)
        on_pad_axis(events, pad, native->caxis.axis, native->caxis.value);
    else if (native->cbutton.button < PAD_BUTTON_COUNT)
        set_pad_control(events, pad, native->cbutton.button,
                        native->cbutton.state == SDL_PRESSED ? CONTROL_FULL : 0);
}

static void on_window(Events *events, int change) {
    if (change == SDL_WINDOWEVENT_FOCUS_GAINED || change == SDL_WINDOWEVENT_FOCUS_LOST)
        send(events, (Event){EVENT_FOCUS, .value = change == SDL_WINDOWEVENT_FOCUS_GAINED});
}

void events_poll(Events *events, EventHandler *handler, void *context) {
    events->handler = handler;
    events->context = context;
    for (SDL_Event native; SDL_PollEvent(&native);) {
        switch (native.type) {
        case SDL_QUIT: send(events, (Event){.type = EVENT_QUIT}); break;
        case SDL_WINDOWEVENT: on_window(events, native.window.event); break;
        case SDL_MOUSEMOTION:
            send(events, (Event){EVENT_MOUSE, .point = {native.motion.x, native.motion.y}});
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP: on_mouse_button(events, &native.button); break;
        case SDL_MOUSEWHEEL:
            send(events,
                 (Event){EVENT_WHEEL, .point = {native.wheel.preciseX, native.wheel.preciseY}});
            break;
        case SDL_CONTROLLERDEVICEADDED: open_pads(events); break;
        case SDL_CONTROLLERDEVICEREMOVED:
        case SDL_CONTROLLERAXISMOTION:
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP: on_pad(events, &native); break;
        default: keyboard_translate(&events->keyboard, &native, handler, context); break;
        }
    }
}
