// Objects that a traversal draws one after another. Most show an image and nothing else: those need
// no Placement of their own, and any thread can draw them.
#pragma once

#include "scene/node.h"

// What an object gets from its parent and its layer, and so often shares with the next.
typedef struct Inherited {
    Slot parent_slot;
    uint32_t layer_bits;
    Placement parent;
    Affine view;
    LayerSort sort;
    uint64_t layer_key;
    bool left_out;
} Inherited;

// Those that sort by themselves, or some siblings.
typedef struct NodeRange {
    Scene *scene;
    const Ids *slots;
    size_t first;
    bool siblings;
    Inherited inherited; // theirs, or that of the last object that was not plain
} NodeRange;

static inline bool inherited_suits(const Inherited *inherited, const Node *node) {
    return node->parent == inherited->parent_slot &&
           float_bits(node->layer) == inherited->layer_bits;
}

// For an object that sorts by itself, and whose parent has been placed in this traversal.
void inherited_update(Inherited *inherited, const Scene *scene, const Node *node);

static inline void inherited_sort(DrawContext *ctx, const Inherited *inherited) {
    ctx->sort = inherited->sort;
    ctx->key = (SortKey){{[KEY_LAYER] = inherited->layer_key}};
}

// The `draw_some` of the NodeRange at `context`.
size_t range_draw_plain(const void *context, const DrawList *list, size_t at, size_t end);
