// What the overlay and the profile ask about a running game. None of it runs Lua.
#pragma once

#include "script/script.h"

size_t script_object_count(const Script *script);
size_t script_memory_bytes(const Script *script);
// The file of an image that has a texture of the atlas to itself, or NULL.
const char *script_texture_path(const Script *script, uint32_t texture);

typedef enum FigureKind {
    FIGURE_RECTANGLE, // of an object
    FIGURE_ORIGIN,    // of an object, as one corner
    FIGURE_BODY,
    FIGURE_TILE,
    FIGURE_ONE_WAY,
    FIGURE_SENSOR,
    FIGURE_KINDS,
} FigureKind;

enum { FIGURE_MAX_CORNERS = 24 };

// A closed outline, in logical pixels of the screen.
typedef struct InspectedShape {
    FigureKind kind;
    int corner_count;
    Point corners[FIGURE_MAX_CORNERS];
} InspectedShape;

// Returns false to be given no more, though some may still come.
typedef bool FigureVisitor(void *context, const InspectedShape *figure);

// Both visit what is in view `between` the last two ticks. Bodies are where the last one left them.
void script_outline_objects(Script *script, double between, FigureVisitor *visit, void *context);
void script_outline_bodies(Script *script, double between, FigureVisitor *visit, void *context);
