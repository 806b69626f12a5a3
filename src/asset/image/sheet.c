#include "asset/image/sheet.h"

const char *const SHEET_DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};

Borders borders_around(Rect center, Rect whole) {
    return (Borders){center.x, center.y, whole.width - center.x - center.width,
                     whole.height - center.y - center.height};
}

SheetLayout sheet_slice_layout(Rect bounds, Rect center, Point pivot) {
    if (rect_is_empty(bounds))
        return (SheetLayout){.pivot = {0.5, 0.5}};
    SheetLayout layout = {.pivot = {pivot.x / bounds.width, pivot.y / bounds.height}};
    // Aseprite lets a slice shrink past its centre.
    center = rect_intersect(center, (Rect){0, 0, bounds.width, bounds.height});
    if (center.width >= 0 && center.height >= 0 && (center.width || center.height))
        layout.borders = borders_around(center, bounds);
    return layout;
}

void sheet_free(Sheet *sheet) {
    strings_free(&sheet->pictures);
    strings_free(&sheet->listed);
    strings_free(&sheet->names);
    array_free(&sheet->frames);
    array_free(&sheet->tags);
    array_free(&sheet->keys);
}
