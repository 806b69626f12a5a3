// Remembers the mould of a picture drawn lately. Most sprites look just like one before them,
// and then drawing one is a comparison and a cast.
#pragma once

#include "scene/scene.h"

typedef struct Turn {
    float rotation, scale_x, scale_y;
} Turn;

// These two are what an object shows, wherever it is. They have no padding, and are compared as
// bytes. Most objects share the plain finish.
typedef struct Picture {
    ImageId image;
    uint32_t color;
    float alpha;
} Picture;

typedef struct Finish {
    Shape shape;
    uint32_t flash_color;
    float flash;
    Blend blend;
} Finish;

static const Finish PLAIN_FINISH = {{NAN, NAN, NAN, NAN}, 0xffffff, 0, BLEND_ALPHA};

static inline Paint paint_of(const Picture *picture, const Finish *finish) {
    return (Paint){.color = picture->color,
                   .flash_color = finish->flash_color,
                   .alpha = picture->alpha,
                   .flash = finish->flash,
                   .blend = finish->blend};
}

// Starts as all zeros.
typedef struct KnownMould {
    uint64_t images_version;
    Point x_axis, y_axis; // of the space that it is drawn in
    Picture picture;
    Finish finish;
    Turn turn;
    float alpha;

    uint32_t rank;
    Mould mould;
} KnownMould;

static inline Bounds picture_rectangle(const Image *image, const Shape *shape) {
    Point size = {isnan(shape->width) ? (double)image->size.width : shape->width,
                  isnan(shape->height) ? (double)image->size.height : shape->height};
    return shape_place(shape, size, image->pivot);
}

// For mould_draw, when the picture is not the known one.
void mould_draw_anew(KnownMould *known, const Pen *pen, const Picture *picture,
                     const Finish *finish, Point at, const Turn *turn);

static inline bool is_known(const KnownMould *known, const Pen *pen, const Picture *picture,
                            const Finish *finish, const Turn *turn) {
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): equal bytes are what is wanted
    return known->images_version == *pen->images_version && known->alpha == pen->alpha &&
           memcmp(&known->turn, turn, sizeof *turn) == 0 &&
           memcmp(&known->picture, picture, sizeof *picture) == 0 &&
           memcmp(&known->finish, finish, sizeof *finish) == 0 &&
           memcmp(&known->x_axis, &pen->to_frame, 2 * sizeof(Point)) == 0;
    // NOLINTEND(bugprone-suspicious-memory-comparison)
}

static inline void cast_known(const KnownMould *known, const Pen *pen, Point at) {
    if (pen->pixel_art)
        at = (Point){snap_origin(at.x), snap_origin(at.y)};
    SortKey by_image;
    if (pen->sort == SORT_TEXTURE) {
        by_image = pen->key;
        by_image.words[KEY_GROUP] = known->rank;
    }
    queue_cast(pen->queue, pen->sort == SORT_TEXTURE ? &by_image : &pen->key, &known->mould, at.x,
               at.y, &pen->clip);
}

// Draws a picture that is placed and turned in the pen's space. Image 0 is a white pixel.
static inline void mould_draw(KnownMould *known, const Pen *pen, const Picture *picture,
                              const Finish *finish, Point position, const Turn *turn) {
    Point at = affine_apply(&pen->to_frame, position);
    if (is_known(known, pen, picture, finish, turn))
        cast_known(known, pen, at);
    else
        mould_draw_anew(known, pen, picture, finish, at, turn);
}
