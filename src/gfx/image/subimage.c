#include "gfx/image/subimage.h"

// `from_texels` only moves by whole pixels and turns by quarters, so all of this is exact.
static Image image_part(const Image *image, Rect rect) {
    Affine to_texels;
    affine_invert(&image->from_texels, &to_texels);
    Bounds wanted = affine_bounds(
        &to_texels, (Bounds){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height});
    Rect region = image->region.rect;
    Rect kept =
        rect_intersect((Rect){(int)wanted.left, (int)wanted.top, (int)(wanted.right - wanted.left),
                              (int)(wanted.bottom - wanted.top)},
                       (Rect){0, 0, region.width, region.height});
    if (rect_is_empty(kept))
        kept = (Rect){0};
    Point corner = affine_apply(&image->from_texels, (Point){kept.x, kept.y});

    Image part = *image;
    part.region.rect = (Rect){region.x + kept.x, region.y + kept.y, kept.width, kept.height};
    part.size = (Size){rect.width, rect.height};
    part.from_texels.origin = (Point){corner.x - rect.x, corner.y - rect.y};
    part.borders = (Borders){0};
    return part;
}

ImageId subimage_create(Images *images, ImageId whole, Rect rect) {
    Image source = images_table(images)[whole], part = image_part(&source, rect);
    Rect texels = part.region.rect;
    texels.x -= source.region.rect.x;
    texels.y -= source.region.rect.y;
    ImageId id = images_cut(images, whole, texels);
    Image *image = images_edit(images, id);
    image->size = part.size;
    image->from_texels = part.from_texels;
    image->borders = part.borders;
    return id;
}

void subimage_untrim(Image *image, Rect source, bool rotated) {
    image->from_texels =
        rotated ? (Affine){{0, -1}, {1, 0}, {source.x, source.y + image->region.rect.width}}
                : (Affine){{1, 0}, {0, 1}, {source.x, source.y}};
    *image = image_part(image, (Rect){0, 0, source.width, source.height});
}

// The three bands along one side: where they lie in the image, and where they are drawn.
typedef struct Bands {
    int from[3], texels[3];
    double edges[4];
} Bands;

static Bands bands_of(int size, int before, int after, double length) {
    int middle = size - before - after;
    // With no middle, the last texel of the first border fills the gap.
    return (Bands){{0, middle ? before : MAX(before - 1, 0), size - after},
                   {before, MAX(middle, 1), after},
                   {0, before, length - after, length}};
}

void draw_nine_slice(const DrawContext *ctx, const Image *image, Bounds rectangle, Paint paint) {
    Borders borders = image->borders;
    Point size = {rectangle.right - rectangle.left, rectangle.bottom - rectangle.top};
    if (size.x == 0 || size.y == 0)
        return;
    double shrink = MIN(MIN(fabs(size.x) / (borders.left + borders.right), 1),
                        fabs(size.y) / (borders.top + borders.bottom));
    Affine place = affine_make((Point){rectangle.left, rectangle.top}, 0, copysign(shrink, size.x),
                               copysign(shrink, size.y));
    DrawContext inner = *ctx;
    inner.to_frame = affine_multiply(&ctx->to_frame, &place);
    Bands x = bands_of(image->size.width, borders.left, borders.right, fabs(size.x) / shrink);
    Bands y = bands_of(image->size.height, borders.top, borders.bottom, fabs(size.y) / shrink);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            Bounds cell = {x.edges[column], y.edges[row], x.edges[column + 1], y.edges[row + 1]};
            if (cell.left >= cell.right || cell.top >= cell.bottom)
                continue;
            Image part = image_part(
                image, (Rect){x.from[column], y.from[row], x.texels[column], y.texels[row]});
            if (row != 1 && column != 1)
                part.region.flags &= ~SPRITE_REPEAT;
            gfx_picture(&inner, &part, cell, paint);
        }
    }
}
