#include "gfx/image/subimage.h"

#include "gfx/image/image_store.h"

// `from_texels` only moves by whole pixels and turns by quarters, so all of this is exact.
Image subimage_of(const Image *image, Rect rect) {
    Affine to_texels;
    affine_invert(&image->from_texels, &to_texels);
    Bounds wanted = affine_bounds(&to_texels, rect_bounds(rect));
    Rect region = image->region.rect;
    Rect kept =
        rect_intersect((Rect){(int)wanted.left, (int)wanted.top, (int)(wanted.right - wanted.left),
                              (int)(wanted.bottom - wanted.top)},
                       (Rect){0, 0, region.width, region.height});
    if (rect_is_empty(kept))
        kept = (Rect){0};
    Point corner = affine_apply(&image->from_texels, (Point){kept.x, kept.y});

    Image sub = *image;
    sub.region.rect = rect_moved(kept, region.x, region.y);
    sub.size = (Size){rect.width, rect.height};
    sub.from_texels.origin = (Point){corner.x - rect.x, corner.y - rect.y};
    sub.borders = (Borders){0};
    sub.is_whole = false;
    return sub;
}

ImageId subimage_create(Images *images, ImageId whole, Rect rect) {
    return store_add(images, subimage_of(&images->table.items[whole], rect));
}

void subimage_untrim(Image *image, Rect source, bool rotated) {
    image->from_texels =
        rotated ? (Affine){{0, -1}, {1, 0}, {source.x, source.y + image->region.rect.width}}
                : (Affine){{1, 0}, {0, 1}, {source.x, source.y}};
    *image = subimage_of(image, (Rect){0, 0, source.width, source.height});
}
