#include "app/viewport.h"

Viewport viewport_fit(Size logical, bool pixel_art, Size window_px, Size window_points) {
    double scale =
        MIN((double)window_px.width / logical.width, (double)window_px.height / logical.height);
    if (pixel_art && scale >= 1)
        scale = floor(scale);
    Size size = {MAX(1, (int)(logical.width * scale + 0.5)),
                 MAX(1, (int)(logical.height * scale + 0.5))};
    Rect shown = {(window_px.width - size.width) / 2, (window_px.height - size.height) / 2,
                  size.width, size.height};
    return (Viewport){logical, pixel_art ? logical : size, shown, window_px, window_points};
}

Viewport viewport_offscreen(Size logical) {
    return viewport_fit(logical, false, logical, logical);
}

// The steps keep the numbers short in a recording.
static double to_logical(double points, int all_points, int all_px, int start_px, int shown_px,
                         int logical) {
    double px = points * all_px / MAX(all_points, 1) - start_px;
    return floor(px * logical / shown_px * 64 + 1e-6) / 64;
}

Point viewport_mouse_to_logical(const Viewport *viewport, Point mouse) {
    Size points = viewport->window_points, px = viewport->window_px, logical = viewport->logical;
    Rect shown = viewport->shown;
    return (Point){
        to_logical(mouse.x, points.width, px.width, shown.x, shown.width, logical.width),
        to_logical(mouse.y, points.height, px.height, shown.y, shown.height, logical.height)};
}

Point viewport_logical_to_px(const Viewport *viewport, Point logical) {
    Rect shown = viewport->shown;
    return (Point){shown.x + logical.x * shown.width / viewport->logical.width,
                   shown.y + logical.y * shown.height / viewport->logical.height};
}

int viewport_text_scale(const Viewport *viewport, Size wanted) {
    Size px = viewport->window_px;
    return MAX(1, MIN(px.width / wanted.width, px.height / wanted.height));
}
