// Draws a benchmark scene with pixman, to be timed beside Moth.
//
//     pixman-peer SCENE_FILE FRAMES OUT.png
//
// The scene's first line is `IMAGE.png nearest|linear`. Each other line is a sprite, `x y rotation
// scale`, placed by its centre and turned clockwise. Frame f, counted from 1, moves all of them by
// f % 16 pixels right and down. Prints each frame's time in milliseconds, and writes the last.
#include <pixman.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/pixels.h"
#include "platform/clock.h"

enum { WIDTH = 1280, HEIGHT = 720, CAMERA_PERIOD = 16 };

typedef struct Placement {
    Point centre;
    double rotation, scale;
} Placement;

typedef struct Scene {
    Pixels image;
    pixman_filter_t filter;
    ARRAY(Placement) sprites;
} Scene;

static bool load_image(Pixels *image, const char *path, Error *error) {
    int width, height;
    stbi_uc *rgba = stbi_load(path, &width, &height, NULL, 4);
    if (!rgba)
        return error_set(error, "%s: %s", path, stbi_failure_reason());
    *image = pixels_create(width, height);
    for (int i = 0; i < width * height; i++) {
        const stbi_uc *texel = rgba + i * 4;
        uint32_t alpha = texel[3];
        image->data[i] = alpha << 24 | divide_255(texel[0] * alpha) << 16 |
                         divide_255(texel[1] * alpha) << 8 | divide_255(texel[2] * alpha);
    }
    stbi_image_free(rgba);
    return true;
}

static bool read_scene(Scene *scene, FILE *file, Error *error) {
    char line[4096] = "";
    char *space = fgets(line, sizeof line, file) ? strrchr(line, ' ') : NULL;
    line[strcspn(line, "\r\n")] = '\0';
    if (!space || (strcmp(space, " nearest") != 0 && strcmp(space, " linear") != 0))
        return error_set(error, "expected `IMAGE.png nearest|linear` on the first line");
    scene->filter = strcmp(space, " linear") == 0 ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST;
    *space = '\0';

    Placement sprite;
    int fields;
    while ((fields = fscanf(file, "%lf %lf %lf %lf", &sprite.centre.x, &sprite.centre.y,
                            &sprite.rotation, &sprite.scale)) == 4)
        *array_push(&scene->sprites) = sprite;
    if (fields != EOF)
        return error_set(error, "expected `x y rotation scale` for sprite %zu",
                         scene->sprites.count + 1);
    return load_image(&scene->image, line, error);
}

static bool load_scene(Scene *scene, const char *path, Error *error) {
    FILE *file = fopen(path, "r");
    if (!file)
        return error_set(error, "%s: cannot be opened", path);
    bool loaded = read_scene(scene, file, error);
    fclose(file);
    return loaded || error_prefix(error, "%s", path);
}

static pixman_image_t *wrap_pixels(const Pixels *pixels, pixman_format_code_t format) {
    return pixman_image_create_bits(format, pixels->width, pixels->height, pixels->data,
                                    pixels->stride_px * (int)sizeof(uint32_t));
}

// The transform starts at the corner of the sprite's box, to stay within pixman's 16.16 numbers.
static void draw_transformed(pixman_image_t *target, pixman_image_t *source, Size size,
                             Placement sprite) {
    Affine to_frame = affine_make(sprite.centre, sprite.rotation, sprite.scale, sprite.scale);
    to_frame.origin = affine_apply(&to_frame, (Point){-size.width / 2.0, -size.height / 2.0});
    Bounds bounds = affine_bounds(&to_frame, (Bounds){0, 0, size.width, size.height});
    Affine inverse;
    if (!affine_invert(&to_frame, &inverse))
        return;
    int left = (int)floor(bounds.left), top = (int)floor(bounds.top);
    Point origin = affine_apply(&inverse, (Point){left, top});
    struct pixman_f_transform exact = {{{inverse.x_axis.x, inverse.y_axis.x, origin.x},
                                        {inverse.x_axis.y, inverse.y_axis.y, origin.y},
                                        {0, 0, 1}}};
    pixman_transform_t fixed;
    if (!pixman_transform_from_pixman_f_transform(&fixed, &exact))
        return;
    pixman_image_set_transform(source, &fixed);
    pixman_image_composite32(PIXMAN_OP_OVER, source, NULL, target, 0, 0, 0, 0, left, top,
                             (int)ceil(bounds.right) - left, (int)ceil(bounds.bottom) - top);
}

// `plain` never has a transform or a filter, so that aligned sprites take pixman's fastest path.
static void draw_frame(const Scene *scene, pixman_image_t *target, pixman_image_t *plain,
                       pixman_image_t *filtered, int shift) {
    Size size = {scene->image.width, scene->image.height};
    pixman_fill(pixman_image_get_data(target), WIDTH, 32, 0, 0, WIDTH, HEIGHT, 0xff000000);
    for (size_t i = 0; i < scene->sprites.count; i++) {
        Placement sprite = scene->sprites.items[i];
        sprite.centre = (Point){sprite.centre.x + shift, sprite.centre.y + shift};
        double x = sprite.centre.x - size.width / 2.0, y = sprite.centre.y - size.height / 2.0;
        if (sprite.rotation == 0 && sprite.scale == 1 && x == (int)x && y == (int)y)
            pixman_image_composite32(PIXMAN_OP_OVER, plain, NULL, target, 0, 0, 0, 0, (int)x,
                                     (int)y, size.width, size.height);
        else
            draw_transformed(target, filtered, size, sprite);
    }
}

static void run(const Scene *scene, long frames, const Pixels *picture) {
    pixman_image_t *target = wrap_pixels(picture, PIXMAN_a8r8g8b8);
    pixman_image_t *plain = wrap_pixels(&scene->image, PIXMAN_a8r8g8b8);
    pixman_image_t *filtered = wrap_pixels(&scene->image, PIXMAN_a8r8g8b8);
    pixman_image_set_filter(filtered, scene->filter, NULL, 0);
    for (long frame = 1; frame <= frames; frame++) {
        double start = clock_seconds();
        draw_frame(scene, target, plain, filtered, (int)(frame % CAMERA_PERIOD));
        printf("%.4f\n", (clock_seconds() - start) * 1000);
    }
    pixman_image_unref(filtered);
    pixman_image_unref(plain);
    pixman_image_unref(target);
}

static bool save_picture(const Pixels *picture, const char *path, Error *error) {
    unsigned char *rgb = memory_zeroed((size_t)WIDTH * HEIGHT, 3);
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        rgb[i] = picture->data[i / 3] >> (16 - i % 3 * 8) & 255;
    bool saved = stbi_write_png(path, WIDTH, HEIGHT, 3, rgb, WIDTH * 3);
    free(rgb);
    return saved || error_set(error, "%s: cannot be written", path);
}

int main(int argc, char **argv) {
    long frames = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (frames < 1) {
        fputs("usage: pixman-peer SCENE_FILE FRAMES OUT.png\n", stderr);
        return 2;
    }
    Error error;
    Scene scene = {0};
    Pixels picture = pixels_create(WIDTH, HEIGHT);
    bool done = load_scene(&scene, argv[1], &error);
    if (done) {
        run(&scene, frames, &picture);
        done = save_picture(&picture, argv[3], &error);
    }
    if (!done)
        fprintf(stderr, "pixman-peer: %s\n", error.message);
    pixels_destroy(&picture);
    pixels_destroy(&scene.image);
    array_free(&scene.sprites);
    return done ? 0 : 1;
}
