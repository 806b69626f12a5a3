// What the overlay asks of a scene.
#include "scene/node.h"

size_t scene_object_count(const Scene *scene) {
    return scene->nodes.count - 1 - scene->free_slots.count - scene->removed.count;
}

// Every traversal sets the layers up afresh, so only `between` has to be put back.
static void look_between(Scene *scene, double between) {
    scene->traversal.between = between;
    scene->traversal.frame_scale = (Point){1, 1};
    layers_begin_traversal(scene);
}

void scene_inspect(Scene *scene, double between, RectangleVisitor *visit, void *context) {
    look_between(scene, between);
    for (Slot slot = 1; slot < scene->nodes.count; slot++) {
        if (scene->nodes.items[slot].flags & NODE_REMOVED)
            continue;
        Placement placement = slot_place(scene, slot, true);
        if (placement.hidden)
            continue;
        Affine to_screen =
            affine_multiply(&layer_find(scene, placement.layer)->to_frame, &placement.to_world);
        Bounds rectangle = node_rectangle(scene, slot);
        Bounds seen = affine_bounds(&to_screen, rectangle);
        if (seen.right >= 0 && seen.left <= scene->size.width && seen.bottom >= 0 &&
            seen.top <= scene->size.height && !visit(context, &to_screen, rectangle))
            break;
    }
    scene->traversal.between = 1;
}

Affine scene_inspect_view(Scene *scene, double between) {
    look_between(scene, between);
    scene->traversal.between = 1;
    return scene->layers.items[0].to_frame;
}
