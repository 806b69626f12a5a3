// While SDL's text input is on, an input method takes the keys that it wants and a handheld shows
// its on-screen keyboard. So it is on only while the game reads text. But the game may start to
// read in the very tick of a key press, so a key still gives its character while it is off.
#include "platform/keyboard.h"

#include <SDL_syswm.h>

#include "base/utf8.h"

// SDL_TEXTINPUT under a number of ours, as disabling a type discards its queued events.
enum { PLAIN_TEXT = SDL_USEREVENT };

static bool is_character(SDL_Keycode key) {
    return key >= SDLK_SPACE && key != SDLK_DELETE && key <= UNICODE_LAST;
}

static bool types_character(const SDL_Keysym *key) {
    return is_character(key->sym) && !(key->mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI));
}

// SDL 2 offers a key to the input method if text events are enabled, then sends the key, then sends
// its text if they are enabled. Enabling them between the last two steps gives the layout's text.
static int SDLCALL pass_plain_text(void *context, SDL_Event *native) {
    const Keyboard *keyboard = context;
    Uint32 type = native->type;
    if ((type != SDL_KEYDOWN && type != SDL_KEYUP && type != SDL_TEXTINPUT) || keyboard->text_input)
        return 0;
    SDL_EventState(SDL_TEXTINPUT, type == SDL_KEYDOWN && types_character(&native->key.keysym));
    if (type == SDL_TEXTINPUT)
        native->type = PLAIN_TEXT;
    return 0;
}

static bool text_follows(void) {
    SDL_Event next;
    return SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, PLAIN_TEXT, PLAIN_TEXT) > 0;
}

// For sdl2-compat, which makes no text at all while text input is off. A keycode does not tell what
// Shift or AltGr makes of the key, except for the letters of ASCII.
static uint32_t character_of_keycode(const SDL_Keysym *key) {
    bool shift = key->mod & KMOD_SHIFT, caps_lock = key->mod & KMOD_CAPS;
    if (!types_character(key) || key->mod & (KMOD_RALT | KMOD_MODE))
        return 0;
    if (key->sym >= SDLK_a && key->sym <= SDLK_z)
        return shift != caps_lock ? SDL_toupper(key->sym) : key->sym;
    return shift && key->sym != SDLK_SPACE ? 0 : key->sym;
}

void keyboard_open(Keyboard *keyboard) {
    *keyboard = (Keyboard){0};
    SDL_AddEventWatch(pass_plain_text, keyboard);
    SDL_EventState(SDL_SYSWMEVENT, SDL_GetKeyFromScancode(SDL_SCANCODE_CAPSLOCK) != SDLK_CAPSLOCK);
}

void keyboard_close(Keyboard *keyboard) {
    keyboard_set_text_input(keyboard, false);
    SDL_DelEventWatch(pass_plain_text, keyboard);
}

// SDL shows an on-screen keyboard only for a window that has the focus.
void keyboard_set_text_input(Keyboard *keyboard, bool on) {
    if (on == keyboard->text_input || (on && !SDL_GetKeyboardFocus()))
        return;
    keyboard->text_input = on;
    if (on)
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
}

// When Caps Lock has been swapped with another key, SDL 2.26 gives both keys the scancode of Caps
// Lock and the keycode of the other. Only X11's own event, which comes first, tells them apart.
static void note_x11_key(Keyboard *keyboard, const SDL_SysWMmsg *message) {
#ifdef SDL_VIDEO_DRIVER_X11
    enum { X11_CAPS_LOCK = 66 };
    const XEvent *event = &message->msg.x11.event;
    if (message->subsystem == SDL_SYSWM_X11 && event->type == KeyPress)
        keyboard->caps_lock_moved = event->xkey.keycode != X11_CAPS_LOCK;
#else
    (void)keyboard, (void)message;
#endif
}

// A key that types a character goes by its place. Any other is what the player has made it.
static int control_of(const Keyboard *keyboard, const SDL_Keysym *key) {
    if (key->scancode == SDL_SCANCODE_CAPSLOCK && keyboard->caps_lock_moved)
        return key->scancode;
    int meant = key->sym & SDLK_SCANCODE_MASK ? key->sym & ~SDLK_SCANCODE_MASK : 0;
    switch (key->sym) {
    case SDLK_RETURN: return SDL_SCANCODE_RETURN;
    case SDLK_ESCAPE: return SDL_SCANCODE_ESCAPE;
    case SDLK_BACKSPACE: return SDL_SCANCODE_BACKSPACE;
    case SDLK_TAB: return SDL_SCANCODE_TAB;
    case SDLK_DELETE: return SDL_SCANCODE_DELETE;
    default: return meant && meant < CONTROL_MOUSE ? meant : (int)key->scancode;
    }
}

// A layout without Latin letters goes by the place of the key.
static bool is_copy_shortcut(const SDL_Keysym *key) {
    return key->mod & (KMOD_CTRL | KMOD_GUI) &&
           (key->sym == SDLK_c || (key->sym > SDLK_z && key->scancode == SDL_SCANCODE_C));
}

static void on_key(Keyboard *keyboard, const SDL_KeyboardEvent *key, EventHandler *handler,
                   void *context) {
    if ((int)key->keysym.scancode >= CONTROL_MOUSE)
        return;
    bool down = key->state == SDL_PRESSED;
    int *pressed_as = &keyboard->pressed_as[key->keysym.scancode];
    if (!*pressed_as)
        *pressed_as = control_of(keyboard, &key->keysym);
    int control = *pressed_as;
    if (!down) {
        *pressed_as = 0;
        handler(context, &(Event){EVENT_CONTROL, .control = control});
    } else if (control == KEY_F11 || (control == KEY_RETURN && key->keysym.mod & KMOD_ALT)) {
        if (!key->repeat)
            handler(context, &(Event){.type = EVENT_FULLSCREEN});
    } else if (key->repeat) {
        handler(context, &(Event){EVENT_REPEAT, .control = control});
    } else {
        handler(context, &(Event){EVENT_CONTROL, control, CONTROL_FULL,
                                  .copies = is_copy_shortcut(&key->keysym)});
    }
}

void keyboard_translate(Keyboard *keyboard, const SDL_Event *native, EventHandler *handler,
                        void *context) {
    Event typed = {.type = EVENT_TEXT};
    switch (native->type) {
    case SDL_SYSWMEVENT: note_x11_key(keyboard, native->syswm.msg); break;
    case SDL_KEYUP: on_key(keyboard, &native->key, handler, context); break;
    case SDL_KEYDOWN:
        on_key(keyboard, &native->key, handler, context);
        if (!keyboard->text_input && !text_follows()) {
            SDL_EventState(SDL_TEXTINPUT, SDL_DISABLE);
            utf8_encode(character_of_keycode(&native->key.keysym), typed.text);
        }
        break;
    case SDL_TEXTINPUT:
    case PLAIN_TEXT: SDL_strlcpy(typed.text, native->text.text, sizeof typed.text); break;
    default: break;
    }
    if (typed.text[0])
        handler(context, &typed);
}
