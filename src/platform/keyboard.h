// Keys and typed text, for events.c.
#pragma once

#include <SDL.h>

#include "platform/events.h"

typedef struct Keyboard {
    bool text_input;
    int pressed_as[CONTROL_MOUSE]; // by scancode; the layout may change while a key is held
    bool caps_lock_moved;          // see note_x11_key
} Keyboard;

// Starts with text input off. `keyboard` stays where it is until it is closed.
void keyboard_open(Keyboard *keyboard);
void keyboard_close(Keyboard *keyboard);
void keyboard_set_text_input(Keyboard *keyboard, bool on);
// Ignores events that are not the keyboard's.
void keyboard_translate(Keyboard *keyboard, const SDL_Event *native, EventHandler *handler,
                        void *context);
