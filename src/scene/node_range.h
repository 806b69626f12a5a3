// Objects that a traversal draws one after another. Most show an image and nothing else: those need
// no Placement of their own, and any thread can draw them.
#pragma once

#include "scene/node.h"

// What objects that follow one another often have in common.
typedef struct RangeState {
    Slot parent_slot;
    uint32_t layer_bits;
    Placement parent;
    Affine view;
    LayerSort sort;
    uint64_t layer_key;
    bool left_out;
} RangeState;

// Those that sort by themselves, or some siblings.
typedef struct NodeRange {
    Scene *scene;
    const Ids *slots;
    size_t first;
    bool siblings;
    RangeState state; // theirs, or that of the last object that was not plain
} NodeRange;

static inline bool range_state_suits(const RangeState *state, const Node *node) {
    return node->parent == state->parent_slot && float_bits(node->layer) == state->layer_bits;
}

// For an object that sorts by itself, and whose parent has been placed in this traversal.
void range_state_update(RangeState *state, const Scene *scene, const Node *node);

static inline void range_state_sort(DrawContext *ctx, const RangeState *state) {
    ctx->sort = state->sort;
    ctx->key = (SortKey){{[KEY_LAYER] = state->layer_key}};
}

// The `draw_some` of the NodeRange at `context`.
size_t range_draw_plain(const void *context, const DrawList *list, size_t at, size_t end);
