#include "base/pixels.h"

#include "base/memory.h"

Pixels pixels_create(int width, int height) {
    return (Pixels){memory_zeroed((size_t)width * height, sizeof(uint32_t)), width, height, width};
}

void pixels_destroy(Pixels *pixels) {
    free(pixels->data);
    *pixels = (Pixels){0};
}

void pixels_fill(const Pixels *pixels, uint32_t color) {
    Pixels view = *pixels; // which no store can reach, so the loop is vectorised
    for (int y = 0; y < view.height; y++)
        for (int x = 0; x < view.width; x++)
            pixels_row(&view, y)[x] = color;
}

void pixels_copy(const Pixels *to, const Pixels *from) {
    for (int y = 0; y < from->height; y++)
        memcpy(pixels_row(to, y), pixels_row(from, y), from->width * sizeof(uint32_t));
}

void pixels_to_rgb(const Pixels *pixels, uint8_t *rgb) {
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++)
            for (int bit = 16; bit >= 0; bit -= 8)
                *rgb++ = (uint8_t)(pixels_row(pixels, y)[x] >> bit);
}
