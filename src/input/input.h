// Turns a stream of events into what one tick sees. Real, scripted and replayed input all come in
// through input_push.
#pragma once

#include "base/text.h"
#include "input/controls.h"

typedef struct Input Input;
typedef ARRAY(Event) EventList;

// Of all the controls that a name stands for, as one.
typedef struct ButtonState {
    bool down; // a tap that starts and ends within one tick is down for that tick
    bool pressed, released;
    bool repeated; // pressed, or held long enough to repeat
    double amount; // from 0 to 1
} ButtonState;

// What a tick sees besides its controls.
typedef struct InputFrame {
    Point mouse, wheel;
    Text text;
    bool unfocused;
    bool fullscreen_asked; // the player asked to go into or out of fullscreen
} InputFrame;

Input *input_create(void);
void input_destroy(Input *input);
// Back to how it was created, without actions.
void input_reset(Input *input);

// Mouse positions are in logical pixels.
void input_push(Input *input, const Event *event);
// Starts a tick. It takes as many of the waiting events as it can without hiding one, and gives
// them back, valid until the next call.
const EventList *input_take(Input *input);
// Follows input_take, and adds to its list the repeats of held gamepad controls. A real keyboard
// sends its own, and a recording holds them all.
void input_repeat_held(Input *input, double tick_rate, bool keys_too);

// For a game that stands still: replaces the waiting events with the fewest that leave the same
// controls held and the pointer in the same place. Taps, typing and the wheel are lost.
void input_condense(Input *input);

// The game has asked about a name, or for the typed text.
void input_note_read(Input *input, int id);
void input_note_text_read(Input *input);
// Whether the control is bound to an action, or the game has asked about it in the last few ticks.
bool input_uses(const Input *input, int control);
// Whether the game has asked for the typed text in the last few ticks.
bool input_reads_text(const Input *input);

// A name is an action, or else a key or button. Its id is never 0, and stays right after a bind.
int input_find(Input *input, const char *name, Error *error);
// Replaces what the action stood for. `controls` are names of keys and buttons, never of actions.
bool input_bind(Input *input, const char *action, const Strings *controls, Error *error);
// Whether a number from a script is an id.
bool input_has_id(const Input *input, double id);
// The first control that the name stands for, or -1.
int input_first_control(const Input *input, int id);

ButtonState input_state(const Input *input, int id);
// Hides a press from the rest of the tick, and says whether there was one.
bool input_consume(Input *input, int id);
// The first key or button that was pressed and not consumed. Empty if there is none.
ControlName input_any_pressed(const Input *input);
const InputFrame *input_frame(const Input *input);
