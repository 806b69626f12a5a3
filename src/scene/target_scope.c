#include "scene/target_scope.h"

#include "gfx/canvas.h"
#include "scene/node.h"

bool target_scope_begin(Scene *scene, ImageId canvas, TargetScope *scope) {
    Queue *queue = target_begin_pass(canvas_target(scene->images, canvas), scene->pixel_art);
    if (!queue)
        return false;
    *scope = (TargetScope){
        .canvas = canvas, .ctx = scene->traversal.ctx, .callback = scene->traversal.callback};
    images_hold(scene->images, canvas);
    Size size = images_table(scene->images)[canvas].size;
    scene->traversal.ctx = scene_root_context(scene, queue, size);
    return true;
}

static Camera override(Camera own, Camera given) {
    return (Camera){{isnan(given.center.x) ? own.center.x : given.center.x,
                     isnan(given.center.y) ? own.center.y : given.center.y},
                    isnan(given.zoom) ? own.zoom : given.zoom,
                    isnan(given.rotation) ? own.rotation : given.rotation};
}

void target_scope_draw_world(Scene *scene, TargetScope *scope, Camera camera, float least_layer,
                             float most_layer, DrawCallback *callback, void *context) {
    Traversal *traversal = &scene->traversal;
    scope->has_view = true;
    scope->camera = scene->camera;
    scope->old_camera = scene->old_camera;
    scope->followed = scene->followed;
    scope->size = scene->size;
    scene->camera = override(scene->camera, camera);
    scene->old_camera = override(scene->old_camera, camera);
    if (!isnan(camera.center.x) && !isnan(camera.center.y))
        scene->followed = NO_SLOT;
    scene->size = (Size){traversal->ctx.clip.width, traversal->ctx.clip.height};
    traversal->filter = (LayerFilter){true, least_layer, most_layer};
    scene_draw(scene, traversal->ctx.queue, scene->size, traversal->between, callback, context);
}

void target_scope_end(Scene *scene, const TargetScope *scope) {
    target_end_pass(canvas_target(scene->images, scope->canvas));
    images_release(scene->images, scope->canvas);
    scene->traversal.ctx = scope->ctx;
    scene->traversal.callback = scope->callback;
    if (scope->has_view) {
        scene->camera = scope->camera;
        scene->old_camera = scope->old_camera;
        scene->followed = scope->followed;
        scene->size = scope->size;
        scene->traversal.filter.on = false;
    }
}
