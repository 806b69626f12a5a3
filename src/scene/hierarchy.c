// Questions about parents and children.
#include "scene/node.h"

static bool is_taller(const Scene *scene, Slot slot, int levels) {
    if (levels == 0)
        return true;
    for (Slot child = scene_first_child(scene, slot); child; child = scene_next_child(scene, child))
        if (is_taller(scene, child, levels - 1))
            return true;
    return false;
}

static ParentFault check_parents(const Scene *scene, Slot slot) {
    int levels = SCENE_MAX_DEPTH;
    for (Slot above = slot; levels && (above = scene->nodes.items[above].parent); levels--)
        if (above == slot)
            return PARENTS_CYCLE;
    return is_taller(scene, slot, levels) ? PARENTS_TOO_DEEP : PARENTS_FINE;
}

ParentFault scene_check_parents(Scene *scene, Slot *culprit) {
    // Hanging from a cycle looks like depth, so a member of the cycle is the better culprit.
    ParentFault worst = PARENTS_FINE;
    for (size_t i = 0; i < scene->reparented.count && worst != PARENTS_CYCLE; i++) {
        Slot slot = scene->reparented.items[i];
        bool removed = scene->nodes.items[slot].flags & NODE_REMOVED;
        ParentFault fault = removed ? PARENTS_FINE : check_parents(scene, slot);
        if (fault != PARENTS_FINE) {
            worst = fault;
            *culprit = slot;
        }
    }
    if (worst == PARENTS_FINE)
        scene->reparented.count = 0;
    return worst;
}

bool scene_is_paused(const Scene *scene, Slot slot) {
    for (int depth = 0; slot && depth < SCENE_MAX_DEPTH; depth++) {
        if (scene->nodes.items[slot].flags & OBJECT_PAUSED)
            return true;
        slot = scene->nodes.items[slot].parent;
    }
    return false;
}

Slot scene_parent(const Scene *scene, Slot child) {
    return scene->nodes.items[child].parent;
}

Slot scene_first_child(const Scene *scene, Slot parent) {
    return scene->links.items[parent].first_child;
}

Slot scene_next_child(const Scene *scene, Slot child) {
    return scene->links.items[child].next_sibling;
}
