#include "asset/image/image.h"

#include <stb_image.h>

static void convert(Pixels *pixels, ImageDecoding decoding) {
    uint32_t key = decoding.keyed ? decoding.key : UINT32_MAX;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        const uint8_t *rgba = (const uint8_t *)&pixels->data[i];
        uint32_t color = (uint32_t)rgba[0] << 16 | rgba[1] << 8 | rgba[2];
        uint32_t alpha = color == key ? 0 : rgba[3];
        pixels->data[i] = decoding.straight ? alpha << 24 | color : color_premultiply(color, alpha);
    }
}

bool image_decode(const Text *file, int max_size, Pixels *pixels, Error *error) {
    return image_decode_as(file, max_size, (ImageDecoding){0}, pixels, error);
}

bool image_decode_as(const Text *file, int max_size, ImageDecoding decoding, Pixels *pixels,
                     Error *error) {
    const stbi_uc *bytes = (const stbi_uc *)text_string(file);
    int width, height, channels;
    if (file->count == 0)
        return error_set(error, "the file is empty");
    if (!stbi_info_from_memory(bytes, (int)file->count, &width, &height, &channels))
        return error_set(error, "not a PNG, JPEG, GIF, TGA or uncompressed BMP picture, or its "
                                "header is damaged");
    height = abs(height); // negative in a top-down BMP
    if (width < 1 || height < 1 || width > max_size || height > max_size)
        return error_set(error, "the picture is %dx%d, and a side must be from 1 to %d pixels",
                         width, height, max_size);

    // stb_image allocates with malloc, so its block becomes ours.
    void *rgba = stbi_load_from_memory(bytes, (int)file->count, &width, &height, &channels, 4);
    if (!rgba)
        return error_set(error, "the picture is damaged or cut short (%s)", stbi_failure_reason());
    *pixels = (Pixels){rgba, width, height, width};
    convert(pixels, decoding);
    return true;
}
