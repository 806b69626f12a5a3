#include "scene/template_cache.h"

// By a circle around `at` that holds the picture however it is turned.
static bool may_show(const DrawContext *ctx, Bounds rectangle, Point at, const Turn *turn) {
    const Affine *m = &ctx->to_frame;
    double radius = MAX(fabs(rectangle.left), fabs(rectangle.right)) * fabsf(turn->scale_x) +
                    MAX(fabs(rectangle.top), fabs(rectangle.bottom)) * fabsf(turn->scale_y);
    double x = radius * (fabs(m->x_axis.x) + fabs(m->y_axis.x)) + 2;
    double y = radius * (fabs(m->x_axis.y) + fabs(m->y_axis.y)) + 2;
    return bounds_overlap((Bounds){at.x - x, at.y - y, at.x + x, at.y + y}, ctx->clip);
}

void template_cache_repaint(CachedTemplate *cached, const DrawContext *ctx, const Picture *picture,
                            const Style *style) {
    cached->picture = *picture;
    cached->style = *style;
    cached->alpha = ctx->alpha;
    Paint paint = paint_of(picture, style);
    paint.alpha *= ctx->alpha;
    cached->shows = template_paint(&cached->template, &paint);
}

bool template_cache_miss(CachedTemplate *cached, const DrawContext *ctx, const Picture *picture,
                         const Style *style, Point at, const Turn *turn) {
    const Image *image =
        picture->image ? &images_table(ctx->images)[picture->image] : images_white(ctx->images);
    Bounds rectangle = picture_rectangle(image, &style->shape);
    if (!may_show(ctx, rectangle, at, turn))
        return true;
    Affine turned = affine_make((Point){0, 0}, turn->rotation, turn->scale_x, turn->scale_y);
    Affine to_frame = {affine_turn(&ctx->to_frame, turned.x_axis),
                       affine_turn(&ctx->to_frame, turned.y_axis),
                       {0, 0}};

    if (gfx_make_template(ctx, image, &to_frame, rectangle, turn->rotation, &cached->template)) {
        cached->images_version = *ctx->images_version;
        cached->x_axis = ctx->to_frame.x_axis;
        cached->y_axis = ctx->to_frame.y_axis;
        cached->turn = *turn;
        cached->rank = image->rank;
        template_cache_repaint(cached, ctx, picture, style);
        push_cached(cached, ctx, at);
        return true;
    }
    cached->images_version = 0;
    if (ctx->shared)
        return false;
    DrawContext inside = *ctx;
    inside.to_frame = to_frame;
    inside.to_frame.origin = at;
    gfx_snap(&inside, rectangle, turn->rotation);
    gfx_picture(&inside, image, rectangle, paint_of(picture, style));
    return true;
}
