// Sums up a scene, so that a replay can tell when it has gone another way than its recording.
#include "base/random.h"
#include "scene/node.h"

static uint64_t add(uint64_t hash, double number) {
    return (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15 + sort_key_of_number(number);
}

// Slots and image ids are left out: the second depend on when garbage is collected.
static uint64_t node_hash(const Scene *scene, Slot slot) {
    const Node *node = &scene->nodes.items[slot];
    Rect picture = images_table(scene->images)[node->picture.image].region.rect;
    const double numbers[] = {
        (double)scene_serial(scene, slot),
        (double)scene_serial(scene, node->parent),
        node->position.x,
        node->position.y,
        node->turn.rotation,
        node->turn.scale_x,
        node->turn.scale_y,
        node->picture.color,
        node->picture.alpha,
        node_material(scene, node)->flash,
        node->flags & OBJECT_HIDDEN,
        picture.x,
        picture.y,
    };
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hash = add(hash, numbers[i]);
    return random_mix(hash);
}

uint64_t scene_hash(const Scene *scene) {
    const Camera *camera = &scene->camera;
    uint64_t hash = add(add(0, scene->unconfined.x), scene->unconfined.y);
    hash = add(add(hash, camera->zoom), camera->rotation);
    hash = add(add(hash, (double)scene->last_serial),
               (double)(scene->nodes.count - scene->free_slots.count));
    for (size_t i = 0; i < scene->awake.count; i++)
        hash += node_hash(scene, scene->awake.items[i]);
    return random_mix(hash);
}
