// Sums up a scene, so that a replay can tell when it has gone another way than its recording.
// Slots and image ids are left out: the second depend on when garbage is collected.
#include "base/random.h"
#include "scene/node.h"

static uint64_t add_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_add(hash, sort_key_of_number(numbers[i]));
    return hash;
}

static uint64_t pose_hash(const Scene *scene, Slot slot) {
    const Node *node = &scene->nodes.items[slot];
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
        node_style(scene, node)->effects.flash,
        node->flags & OBJECT_HIDDEN,
    };
    return add_numbers(0, numbers, COUNT_OF(numbers));
}

static uint64_t camera_and_count_hash(const Scene *scene) {
    const double numbers[] = {
        scene->unconfined.x,        scene->unconfined.y,
        scene->camera.zoom,         scene->camera.rotation,
        (double)scene->last_serial, (double)(scene->nodes.count - scene->free_slots.count),
    };
    return add_numbers(0, numbers, COUNT_OF(numbers));
}

uint64_t scene_hash_version_1(const Scene *scene) {
    uint64_t hash = camera_and_count_hash(scene);
    for (size_t i = 0; i < scene->dynamic.count; i++) {
        Slot slot = scene->dynamic.items[i];
        Rect rect = images_table(scene->images)[scene->nodes.items[slot].picture.image].region.rect;
        hash += random_mix(add_numbers(pose_hash(scene, slot), (double[]){rect.x, rect.y}, 2));
    }
    return random_mix(hash);
}

// Processors differ in the bits of a NaN.
static uint64_t optional_key(double number) {
    return isnan(number) ? 0 : sort_key_of_number(number);
}

// A member at its default adds nothing, so a new field leaves old recordings valid.
static uint64_t members_hash(const double *members, const double *defaults, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        if (optional_key(members[i]) != optional_key(defaults[i]))
            hash += random_mix(hash_add(i + 1, optional_key(members[i])));
    return hash;
}

static uint64_t style_hash(const Style *style) {
    const double shape[] = {SHAPE_MEMBERS(style->shape)};
    const double effects[] = {EFFECTS_MEMBERS(style->effects)};
    return hash_add(members_hash(shape, (double[])SHAPE_DEFAULTS, COUNT_OF(shape)),
                    members_hash(effects, (double[])EFFECTS_DEFAULTS, COUNT_OF(effects)));
}

uint64_t node_hash(const Scene *scene, Slot slot) {
    const Node *node = &scene->nodes.items[slot];
    uint64_t hash = hash_add(pose_hash(scene, slot), sort_key_of_number(node->order));
    hash = hash_add(hash_add(hash, optional_key(node->layer)), node->flags & OBJECT_FLAGS);
    hash = hash_add(hash, node->style ? style_hash(node_style(scene, node)) : 0);
    if (!(node->flags & NODE_ANIMATED))
        hash = hash_add(hash, images_hash(scene->images, node->picture.image));
    for (int kind = 0; node->flags & NODE_COMPONENTS && kind < COMPONENT_COUNT; kind++) {
        const Component *component = scene_component(scene, slot, kind);
        if (component && component->type->hash)
            hash = hash_add(hash, component->type->hash(component));
    }
    return random_mix(hash);
}

uint64_t scene_hash(const Scene *scene) {
    uint64_t hash = camera_and_count_hash(scene) + scene->static_hash;
    for (size_t i = 0; i < scene->dynamic.count; i++)
        hash += node_hash(scene, scene->dynamic.items[i]);
    for (size_t i = 0; i < scene->components[COMPONENT_ANIMATION].count; i++) {
        Slot slot = scene->components[COMPONENT_ANIMATION].items[i]->slot;
        uint64_t frame = images_hash(scene->images, scene->nodes.items[slot].picture.image);
        hash += random_mix(hash_add(scene_serial(scene, slot), frame));
    }
    return random_mix(hash);
}
