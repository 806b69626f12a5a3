// Where an object is: between two ticks, under its parents, and on whole pixels.
#include "scene/node.h"

Affine node_to_parent(const Node *node) {
    return affine_make(node->position, node->turn.rotation, node->turn.scale_x, node->turn.scale_y);
}

static Affine node_between(const Node *node, double t) {
    const Turn *old = &node->old_turn, *new = &node->turn;
    Point position = {lerp(node->old_position.x, node->position.x, t),
                      lerp(node->old_position.y, node->position.y, t)};
    return affine_make(position, angle_lerp(old->rotation, new->rotation, t),
                       lerp(old->scale_x, new->scale_x, t), lerp(old->scale_y, new->scale_y, t));
}

Placement node_place(const Scene *scene, const Node *node, const Placement *parent) {
    bool changed = node->tick == scene->tick;
    Placement placement = {
        .alpha = node->paint.alpha,
        .layer = !isnan(node->layer) ? node->layer
                 : parent            ? parent->layer
                                     : 0,
        .hidden = node->flags & OBJECT_HIDDEN,
        .clipped = node->flags & NODE_CLIPS,
        .jumps = (changed && node->flags & NODE_JUMPED) || node->flags & OBJECT_UNINTERPOLATED ||
                 (parent && parent->jumps),
    };
    bool moving = changed && !placement.jumps && scene->walk.between < 1;
    placement.to_world = moving ? node_between(node, scene->walk.between) : node_to_parent(node);
    if (parent) {
        placement.to_world = affine_multiply(&parent->to_world, &placement.to_world);
        placement.alpha *= parent->alpha;
        placement.hidden |= parent->hidden;
        placement.clipped |= parent->clipped;
    }
    return placement;
}

// Every layer's view moves by whole pixels, so only its turn and zoom matter here.
void placement_snap(const Scene *scene, Placement *placement) {
    Affine view = AFFINE_IDENTITY, inverse;
    if (!layer_find(scene, placement->layer)->options.screen) {
        Camera camera = camera_shown(scene);
        view = affine_make((Point){0, 0}, -camera.rotation, camera.zoom, camera.zoom);
    }
    if (!scene->pixel_art || !affine_invert(&view, &inverse))
        return;
    Point turned = affine_turn(&view, placement->to_world.origin);
    placement->to_world.origin =
        affine_turn(&inverse, (Point){snap_origin(turned.x), snap_origin(turned.y)});
}

Placement slot_place(const Scene *scene, Slot slot, bool as_drawn) {
    Slot chain[SCENE_MAX_DEPTH];
    int depth = 0;
    for (; slot && depth < SCENE_MAX_DEPTH; slot = scene->nodes.items[slot].parent)
        chain[depth++] = slot;
    Placement placement = {.to_world = AFFINE_IDENTITY, .alpha = 1};
    while (depth--) {
        placement = node_place(scene, &scene->nodes.items[chain[depth]], &placement);
        if (as_drawn)
            placement_snap(scene, &placement);
    }
    return placement;
}

bool scene_jumps(const Scene *scene, Slot slot) {
    return slot_place(scene, slot, false).jumps;
}

Affine scene_to_world(const Scene *scene, Slot slot) {
    return slot_place(scene, slot, false).to_world;
}

Bounds scene_bounds(const Scene *scene, Slot slot) {
    Affine to_world = scene_to_world(scene, slot);
    return affine_bounds(&to_world, node_rectangle(scene, slot));
}
