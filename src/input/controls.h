// The names of keys and buttons.
#pragma once

#include "base/error.h"
#include "platform/events.h"

typedef struct ControlName {
    char string[32];
} ControlName;

// One name can stand for several controls: "shift" for both keys, "pad_a" for that of every pad.
typedef struct ControlSet {
    int count;
    int controls[PAD_COUNT];
} ControlSet;

// Before the name of a key or button, it keeps an action of that name from being meant.
#define CONTROL_PREFIX "key:"

// Empty for a control that has none.
ControlName control_name(int control);
bool control_has_prefix(const char *name);

// The name may have CONTROL_PREFIX. Fails with the nearest name that exists.
bool controls_find(const char *name, ControlSet *set, Error *error);
