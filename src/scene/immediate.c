// What draw callbacks draw.
#include "scene/node.h"

DrawContext *scene_context(Scene *scene) {
    return &scene->traversal.ctx;
}

static DrawContext context_inside(const Scene *scene, const Node *node) {
    DrawContext ctx = scene->traversal.ctx;
    Affine to_parent = node_to_parent(node);
    ctx.to_frame = affine_multiply(&ctx.to_frame, &to_parent);
    ctx.alpha *= node->picture.alpha;
    return ctx;
}

DrawContext scene_immediate_context(const Scene *scene, Paint *paint) {
    *paint = opaque_paint(scene, &scene->nodes.items[IMMEDIATE_SLOT]);
    return context_inside(scene, &scene->nodes.items[IMMEDIATE_SLOT]);
}

Point scene_immediate_position(const Scene *scene) {
    return scene->nodes.items[IMMEDIATE_SLOT].position;
}

static inline void draw_picture(Scene *scene, const Picture *picture, const Style *style,
                                Point position, const Turn *turn) {
    CachedTemplate *cached = &scene->templates[template_cache_index(picture->image, turn)];
    template_cache_draw(cached, &scene->traversal.ctx, picture, style, position, turn);
}

void scene_draw_image(Scene *scene, ImageId image, Point position) {
    Picture picture = {image, NEW_NODE.picture.color, NEW_NODE.picture.alpha};
    draw_picture(scene, &picture, &PLAIN_STYLE, position, &NEW_NODE.turn);
}

void scene_draw_immediate(Scene *scene) {
    const Node *node = &scene->nodes.items[IMMEDIATE_SLOT];
    if (node->picture.image)
        draw_picture(scene, &node->picture, node_style(scene, node), node->position, &node->turn);
    else
        components_draw(scene, IMMEDIATE_SLOT, context_inside(scene, node),
                        &scene->traversal.ctx.to_frame);
}
