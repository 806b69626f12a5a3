// Points a scene's pen at a canvas for a while, from a tick or in the middle of a frame.
#pragma once

#include "scene/scene.h"

// What to go back to.
typedef struct Aside {
    Pen pen;
    DrawCallback *callback;
    bool has_view;
    Camera camera, old_camera;
    Slot followed;
    Size size;
} Aside;

// False when too many canvases are open. Otherwise aside_end must follow, after a long jump too.
bool aside_begin(Scene *scene, ImageId canvas, Aside *aside);
// Draws the layers from `least_layer` to `most_layer` that follow the camera, as a game of the
// canvas's size would. Not to be called while scene_is_walking.
void aside_draw_world(Scene *scene, Aside *aside, Camera camera, float least_layer,
                      float most_layer, DrawCallback *callback, void *context);
void aside_end(Scene *scene, const Aside *aside);
