// The rectangle that bounds an object and its children.
#include "scene/node.h"

typedef struct Clip {
    Part part;
    Bounds bounds;
} Clip;

static void destroy(Part *part) {
    free(part);
}

void scene_clip(Scene *scene, Slot slot, Bounds bounds) {
    static const PartType TYPE = {.destroy = destroy};
    Clip *clip = (Clip *)scene_part(scene, slot, PART_CLIP);
    if (!clip) {
        clip = memory_zeroed(1, sizeof *clip);
        clip->part.type = &TYPE;
        scene_set_part(scene, slot, PART_CLIP, &clip->part);
    }
    clip->bounds = bounds;
}

Bounds clip_in_frame(const Scene *scene, Slot slot, const Placement *placement, Bounds inherited) {
    const Clip *clip = (Clip *)scene_part(scene, slot, PART_CLIP);
    if (!clip)
        return inherited;
    Pen pen = {.pixel_art = scene->pixel_art};
    pen.to_frame =
        affine_multiply(&layer_find(scene, placement->layer)->to_frame, &placement->to_world);
    pen_snap(&pen, (Bounds){0}, scene->nodes.items[slot].turn.rotation);
    Bounds own = clip_bounds(&pen.to_frame, clip->bounds);
    return (Bounds){MAX(own.left, inherited.left), MAX(own.top, inherited.top),
                    MIN(own.right, inherited.right), MIN(own.bottom, inherited.bottom)};
}
