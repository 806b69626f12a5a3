#include "scene/aside.h"

#include "scene/canvas.h"
#include "scene/node.h"

bool aside_begin(Scene *scene, ImageId canvas, Aside *aside) {
    Queue *queue = canvas_begin(scene->images, canvas, scene->pixel_art);
    if (!queue)
        return false;
    *aside = (Aside){.pen = scene->walk.pen, .callback = scene->walk.callback};
    Size size = images_table(scene->images)[canvas].size;
    scene->walk.pen = (Pen){.queue = queue,
                            .images = scene->images,
                            .images_version = images_version(scene->images),
                            .to_frame = AFFINE_IDENTITY,
                            .clip = {0, 0, size.width, size.height},
                            .alpha = 1,
                            .pixel_art = scene->pixel_art};
    return true;
}

void aside_draw_world(Scene *scene, Aside *aside, Camera camera, float least_layer,
                      float most_layer, DrawCallback *callback, void *context) {
    Walk *walk = &scene->walk;
    aside->has_view = true;
    aside->camera = scene->camera;
    aside->old_camera = scene->old_camera;
    aside->followed = scene->followed;
    aside->size = scene->size;
    scene->camera = scene->old_camera = camera;
    scene->followed = NO_SLOT;
    scene->size = (Size){walk->pen.clip.width, walk->pen.clip.height};
    walk->filter = (LayerFilter){true, least_layer, most_layer};
    scene_draw(scene, walk->pen.queue, scene->size, walk->between, callback, context);
}

void aside_end(Scene *scene, const Aside *aside) {
    canvas_end(scene->images);
    scene->walk.pen = aside->pen;
    scene->walk.callback = aside->callback;
    if (aside->has_view) {
        scene->camera = aside->camera;
        scene->old_camera = aside->old_camera;
        scene->followed = aside->followed;
        scene->size = aside->size;
        scene->walk.filter.on = false;
    }
}
