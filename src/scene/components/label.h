// The text of an object, and text that is drawn once.
#pragma once

#include "gfx/text/text_renderer.h"
#include "scene/component.h"

typedef struct Label {
    LayoutInput input; // an object's has the object's width, whatever is given here
    const TextSpan *spans;
    size_t span_count;
} Label;

// Copies the label and holds its font. It is laid out when it is next needed, if it has changed.
void label_set(Scene *scene, Slot slot, const Label *label);
// These two are for draw callbacks. The second takes the fields of IMMEDIATE_SLOT.
void label_draw_at(Scene *scene, const Label *label, Point position);
void label_draw_immediate(Scene *scene, const Label *label);
