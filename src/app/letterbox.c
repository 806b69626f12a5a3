#include "app/letterbox.h"

Letterbox letterbox_fit(Size logical, bool pixel_art, Size window_px) {
    double scale =
        MIN((double)window_px.width / logical.width, (double)window_px.height / logical.height);
    if (pixel_art && scale >= 1)
        scale = floor(scale);
    Size shown = {MAX(1, (int)(logical.width * scale + 0.5)),
                  MAX(1, (int)(logical.height * scale + 0.5))};
    Rect viewport = {(window_px.width - shown.width) / 2, (window_px.height - shown.height) / 2,
                     shown.width, shown.height};
    return (Letterbox){pixel_art ? logical : shown, viewport};
}

// The steps keep the numbers short in a recording.
static double to_logical(double points, int all_points, int all_px, int start_px, int shown_px,
                         int logical) {
    double px = points * all_px / MAX(all_points, 1) - start_px;
    return floor(px * logical / shown_px * 64 + 1e-6) / 64;
}

Point letterbox_to_logical(Size logical, Rect viewport, Size window_px, Size window_points,
                           Point mouse) {
    return (Point){to_logical(mouse.x, window_points.width, window_px.width, viewport.x,
                              viewport.width, logical.width),
                   to_logical(mouse.y, window_points.height, window_px.height, viewport.y,
                              viewport.height, logical.height)};
}
