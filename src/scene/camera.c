// The camera, and how each layer is seen through it.
#include "scene/node.h"

void scene_set_camera(Scene *scene, Camera camera, Slot followed, int rigid) {
    Placement target = slot_place(scene, followed, false);
    scene->camera = camera;
    scene->unconfined = camera.center;
    scene->followed = followed;
    scene->rigid = rigid;
    scene->target = target.to_world.origin;
    scene->camera_jumped |= rigid && target.jumps;
}

void scene_confine_camera(Scene *scene, Point center) {
    scene->camera.center = center;
}

void scene_teleport_camera(Scene *scene) {
    scene->camera_jumped = true;
}

// Takes `world` to `screen`. With `snap` both are rounded, each by itself, so that the whole world
// moves by the same whole pixels and an object at `world` is always drawn at the same place.
static Affine view_through(Camera camera, Point world, Point screen, bool snap) {
    Affine view = affine_make((Point){0, 0}, -camera.rotation, camera.zoom, camera.zoom);
    Point turned = affine_turn(&view, world);
    view.origin = snap ? (Point){snap_origin(screen.x) - snap_origin(turned.x),
                                 snap_origin(screen.y) - snap_origin(turned.y)}
                       : (Point){screen.x - turned.x, screen.y - turned.y};
    return view;
}

static Point screen_center(const Scene *scene) {
    return (Point){scene->size.width / 2.0, scene->size.height / 2.0};
}

Affine scene_camera_view(const Scene *scene) {
    Camera camera = camera_shown(scene);
    return view_through(camera, camera.center, screen_center(scene), false);
}

// Whether the object can be held steady without the ground stepping backward: the camera moves a
// pixel or more in a tick, or has all but caught up.
static bool keeps_up(const Scene *scene, double camera_moved, double target_moved) {
    return fabs(camera_moved) * scene->camera.zoom >= 1 ||
           fabs(camera_moved - target_moved) < fabs(camera_moved) / 100;
}

// Whole pixels can keep either the ground or the followed object from shaking, and not always both.
static void steady_followed(const Scene *scene, Camera camera, Affine *view) {
    Affine exact = scene_camera_view(scene);
    Point screen = affine_apply(&exact, scene_to_world(scene, scene->followed).origin);
    Point drawn = slot_place(scene, scene->followed, true).to_world.origin;
    Point steady = view_through(camera, drawn, screen, true).origin;
    Point now = scene->camera.center, before = scene->old_camera.center;
    if (scene->rigid & RIGID_X ||
        keeps_up(scene, now.x - before.x, scene->target.x - scene->old_target.x))
        view->origin.x = steady.x;
    if (scene->rigid & RIGID_Y ||
        keeps_up(scene, now.y - before.y, scene->target.y - scene->old_target.y))
        view->origin.y = steady.y;
}

static Affine layer_view(const Scene *scene, const LayerOptions *options) {
    if (options->screen)
        return AFFINE_IDENTITY;
    Camera camera = camera_shown(scene);
    Point center = screen_center(scene);
    Point world = {lerp(center.x, camera.center.x, options->parallax.x),
                   lerp(center.y, camera.center.y, options->parallax.y)};
    Affine view = view_through(camera, world, center, scene->pixel_art);
    if (scene->pixel_art && scene->followed && options->parallax.x == 1 && options->parallax.y == 1)
        steady_followed(scene, camera, &view);
    return view;
}

static void update_layer(const Scene *scene, Layer *layer) {
    Point scale = scene->traversal.frame_scale;
    Affine to_frame = affine_make((Point){0, 0}, 0, scale.x, scale.y);
    Affine to_screen = layer_view(scene, &layer->options);
    layer->to_frame = affine_multiply(&to_frame, &to_screen);
}

void layers_begin_traversal(Scene *scene) {
    for (size_t i = 0; i < scene->layers.count; i++)
        update_layer(scene, &scene->layers.items[i]);
}

void scene_set_layer(Scene *scene, float layer, LayerOptions options) {
    uint32_t bits = float_bits(layer + 0.0f), index = map_get(&scene->layer_of_bits, bits);
    if (!index) {
        index = (uint32_t)scene->layers.count;
        array_resize(&scene->layers, index + 1);
        map_set(&scene->layer_of_bits, bits, index);
    }
    scene->layers.items[index].options = options;
    update_layer(scene, &scene->layers.items[index]);
}
