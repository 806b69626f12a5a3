#include "scene/pen.h"

#include "scene/cutout.h"

SortKey pen_key(const Pen *pen, const Image *image) {
    SortKey key = pen->key;
    if (pen->sort == SORT_TEXTURE)
        key.words[KEY_GROUP] = image->rank;
    return key;
}

// `place` takes the region's texels to the pen's space.
static void push(const Pen *pen, const Image *image, const Affine *place, Point extent,
                 Paint paint) {
    Quad quad = {&image->region, affine_multiply(&pen->to_frame, place), extent, paint};
    quad.paint.alpha *= pen->alpha;
    Region level;
    if (affine_least_scale_squared(&quad.to_frame) < image->prepare_below)
        images_prepare(pen->images, image, pen->clip, &quad, &level);
    SortKey key = pen_key(pen, image);
    queue_set_clip(pen->queue, pen->clip);
    queue_push(pen->queue, &key, &quad);
}

void pen_image(const Pen *pen, const Image *image, const Affine *place, Paint paint) {
    Affine from_texels = affine_multiply(place, &image->from_texels);
    push(pen, image, &from_texels, (Point){image->region.rect.width, image->region.rect.height},
         paint);
}

void pen_picture(const Pen *pen, const Image *image, Bounds rectangle, Paint paint) {
    Point size = {rectangle.right - rectangle.left, rectangle.bottom - rectangle.top};
    if (cutout_has_borders(image) &&
        (size.x != image->size.width || size.y != image->size.height)) {
        cutout_draw_sliced(pen, image, rectangle, paint);
        return;
    }
    Affine place = {{1, 0}, {0, 1}, {rectangle.left, rectangle.top}};
    if (image->region.flags & SPRITE_REPEAT) {
        push(pen, image, &place, size, paint);
        return;
    }
    place.x_axis.x = size.x / image->size.width;
    place.y_axis.y = size.y / image->size.height;
    pen_image(pen, image, &place, paint);
}

void pen_blits(const Pen *pen, const Image *like, const Blit *blits, size_t count, Paint paint) {
    SortKey key = pen_key(pen, like);
    paint.alpha *= pen->alpha;
    queue_set_clip(pen->queue, pen->clip);
    queue_push_blits(pen->queue, &key, blits, count, &paint);
}

bool pen_visible(const Pen *pen, Bounds *bounds) {
    Affine from_frame;
    Rect clip = pen->clip;
    if (rect_is_empty(clip) || !affine_invert(&pen->to_frame, &from_frame))
        return false;
    *bounds = affine_bounds(&from_frame,
                            (Bounds){clip.x, clip.y, clip.x + clip.width, clip.y + clip.height});
    return true;
}

Bounds clip_bounds(const Affine *to_frame, Bounds rectangle) {
    bool empty = rectangle.right <= rectangle.left || rectangle.bottom <= rectangle.top;
    return empty ? (Bounds){0} : affine_bounds(to_frame, rectangle);
}

void pen_narrow(Pen *pen, Bounds bounds) {
    Rect clip = pen->clip;
    int right = clip.x + clip.width, bottom = clip.y + clip.height;
    clip.x = (int)quad_snap(CLAMP(bounds.left, clip.x, right));
    clip.y = (int)quad_snap(CLAMP(bounds.top, clip.y, bottom));
    clip.width = (int)quad_snap(CLAMP(bounds.right, clip.x, right)) - clip.x;
    clip.height = (int)quad_snap(CLAMP(bounds.bottom, clip.y, bottom)) - clip.y;
    pen->clip = clip;
}

static bool is_whole(double number) {
    return fabs(number - floor(number + 0.5)) < 1e-6;
}

// Rounding the origin would leave gaps between tiles whose size is fractional, or which a parent
// or the camera slants, so there only the edges are rounded, by the queue.
void pen_snap(Pen *pen, Bounds rectangle, double rotation) {
    if (!pen->pixel_art)
        return;
    Affine *to_frame = &pen->to_frame;
    Point size = affine_turn(
        to_frame, (Point){rectangle.right - rectangle.left, rectangle.bottom - rectangle.top});
    bool upright = affine_is_upright(to_frame);
    bool slants_itself = !upright && !is_whole(rotation / (PI / 2));
    if (slants_itself || (upright && is_whole(size.x)))
        to_frame->origin.x = snap_origin(to_frame->origin.x);
    if (slants_itself || (upright && is_whole(size.y)))
        to_frame->origin.y = snap_origin(to_frame->origin.y);
}
