#include "tools/test/golden.h"

#include <string.h>

#include "asset/image/image.h"
#include "platform/files.h"
#include "render/backend.h"

void golden_path(Text *path, const char *test_file, const char *name) {
    const char *stem = test_file + strlen(TEST_FOLDER "/");
    text_format(path, GOLDEN_FOLDER "/%.*s/%s.png", (int)(strlen(stem) - strlen(".lua")), stem,
                name);
}

static int distance(uint32_t a, uint32_t b) {
    int most = 0;
    for (int bit = 0; a != b && bit < 32; bit += 8)
        most = MAX(most, abs((int)(a >> bit & 255) - (int)(b >> bit & 255)));
    return most;
}

// Pixels that differ are magenta, over a dim grey copy of the picture.
static Pixels draw_difference(const Pixels *expected, const Pixels *actual, int tolerance) {
    Pixels difference = pixels_create(actual->width, actual->height);
    for (int y = 0; y < actual->height; y++) {
        for (int x = 0; x < actual->width; x++) {
            uint32_t pixel = pixels_row(expected, y)[x];
            uint32_t grey = ((pixel >> 16 & 255) + (pixel >> 8 & 255) + (pixel & 255)) / 10;
            bool differs = distance(pixel, pixels_row(actual, y)[x]) > tolerance;
            pixels_row(&difference, y)[x] = differs ? 0xffff00ff : 0xff000000 | grey * 0x010101;
        }
    }
    return difference;
}

static bool compare(const Pixels *expected, const Pixels *actual, int tolerance, Error *problem) {
    int count = 0, most = 0, first_x = 0, first_y = 0;
    for (int y = actual->height - 1; y >= 0; y--) {
        for (int x = actual->width - 1; x >= 0; x--) {
            int apart = distance(pixels_row(expected, y)[x], pixels_row(actual, y)[x]);
            if (apart > tolerance)
                count++, most = MAX(most, apart), first_x = x, first_y = y;
        }
    }
    return count == 0 ||
           error_set(
               problem,
               "%d %s, by up to %d in a channel; the first is at %d, %d: expected #%06x, got #%06x",
               count, count == 1 ? "pixel differs" : "pixels differ", most, first_x, first_y,
               pixels_row(expected, first_y)[first_x] & 0xffffff,
               pixels_row(actual, first_y)[first_x] & 0xffffff);
}

bool golden_matches(const char *path, const Pixels *actual, int tolerance, Pixels *difference,
                    Error *problem) {
    if (!files_exists(path))
        return error_set(problem, "%s: there is no such golden", path);
    Text file = {0};
    if (!files_read(path, &file, problem))
        return false;
    Pixels expected = {0};
    bool matches = image_decode(&file, IMAGE_MAX_SIZE, &expected, problem);
    if (matches && (expected.width != actual->width || expected.height != actual->height)) {
        matches = error_set(problem, "the golden is %dx%d, and the picture is %dx%d",
                            expected.width, expected.height, actual->width, actual->height);
    } else if (matches && !compare(&expected, actual, tolerance, problem)) {
        matches = false;
        *difference = draw_difference(&expected, actual, tolerance);
    }
    pixels_destroy(&expected);
    array_free(&file);
    return matches || error_prefix(problem, "%s", path);
}
