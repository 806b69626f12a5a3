// Looks at a scene from outside, between frames, and changes nothing that it shows or does.
#pragma once

#include "scene/scene.h"

size_t scene_object_count(const Scene *scene);

// `to_screen` takes the object's own space to logical pixels. Returns false to end the survey.
typedef bool RectangleVisitor(void *context, const Affine *to_screen, Bounds rectangle);

// Visits the visible objects that touch the screen, as they are drawn `between` their last ticks.
void scene_inspect(Scene *scene, double between, RectangleVisitor *visit, void *context);
// From the world to logical pixels, as layers without options are drawn.
Affine scene_inspect_view(Scene *scene, double between);
