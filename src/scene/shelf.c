// Keeps static objects out of the way until they come into view.
#include "scene/node.h"

static uint64_t shelf_key(Slot parent, float layer) {
    return (uint64_t)parent << 32 | float_bits(isnan(layer) ? NAN : layer);
}

static void shelf_add(Scene *scene, Slot slot, Bounds reach) {
    Node *node = &scene->nodes.items[slot];
    uint64_t key = shelf_key(node->parent, node->layer);
    uint32_t shelf = map_get(&scene->shelf_of_key, key);
    if (!shelf) {
        *array_push(&scene->shelves) = (Shelf){.parent = node->parent, .layer = node->layer};
        shelf = (uint32_t)scene->shelves.count;
        map_set(&scene->shelf_of_key, key, shelf);
    }
    Affine to_parent = node_to_parent(node);
    Bounds bounds = affine_bounds(&to_parent, reach);
    scene->links.items[slot].shelved =
        grid_add(&scene->shelves.items[shelf - 1].grid, slot, bounds);
    node->flags |= NODE_SHELVED | NODE_JUMPED;
}

void shelf_remove(Scene *scene, Slot slot) {
    Node *node = &scene->nodes.items[slot];
    uint64_t key = shelf_key(node->parent, node->layer);
    uint32_t number = map_get(&scene->shelf_of_key, key);
    Shelf *shelf = &scene->shelves.items[number - 1];
    GridPlace place = scene->links.items[slot].shelved;
    scene->links.items[grid_remove(&shelf->grid, place)].shelved = place;
    scene->links.items[slot].shelved = (GridPlace){0};
    node->flags &= ~NODE_SHELVED;
    if (shelf->grid.cells.count == 0) {
        grid_free(&shelf->grid);
        *shelf = scene->shelves.items[--scene->shelves.count];
        map_set(&scene->shelf_of_key, shelf_key(shelf->parent, shelf->layer), number);
        map_remove(&scene->shelf_of_key, key);
    }
}

void shelf_wake(Scene *scene, Slot slot) {
    if (!(scene->nodes.items[slot].flags & NODE_SHELVED))
        return;
    shelf_remove(scene, slot);
    *array_push(&scene->awake) = slot;
    scene->awake_unsorted = scene->awake_unsifted = true;
}

void shelves_destroy(Scene *scene) {
    for (size_t i = 0; i < scene->shelves.count; i++)
        grid_free(&scene->shelves.items[i].grid);
    array_free(&scene->shelves);
    map_free(&scene->shelf_of_key);
}

void sort_by_serial(Scene *scene, Ids *slots) {
    array_resize(&scene->sorting, slots->count);
    SortItem *items = scene->sorting.items;
    for (size_t i = 0; i < slots->count; i++)
        items[i] = (SortItem){scene_serial(scene, slots->items[i]), slots->items[i]};
    sort_items(items, slots->count, &scene->sort_scratch);
    for (size_t i = 0; i < slots->count; i++)
        slots->items[i] = items[i].index;
}

// Children and draw callbacks can reach anywhere, so objects with either stay awake.
static void sift(Scene *scene) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->awake.count; i++) {
        Slot slot = scene->awake.items[i];
        uint32_t flags = scene->nodes.items[slot].flags;
        if (flags & NODE_REMOVED)
            continue;
        Bounds reach;
        if ((flags & (OBJECT_STATIC | OBJECT_DRAWS | NODE_PARENT)) == OBJECT_STATIC &&
            node_reach(scene, slot, &reach))
            shelf_add(scene, slot, reach);
        else
            scene->awake.items[kept++] = slot;
    }
    scene->awake.count = kept;
}

void scene_settle(Scene *scene) {
    if (scene->awake_unsifted)
        sift(scene);
    if (scene->awake_unsorted)
        sort_by_serial(scene, &scene->awake);
    scene->awake_unsifted = scene->awake_unsorted = false;
}
