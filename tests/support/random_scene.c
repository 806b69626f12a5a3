#include "support/random_scene.h"

#include "render/software/reference.h"
#include "support/extras.h"

enum { IMAGES = 12 };

static bool chance(Random *random, double probability) {
    return random_real(random, 0, 1) < probability;
}

static uint32_t random_texel(Random *random, int alpha) {
    uint32_t texel = (uint32_t)alpha << 24;
    for (int bit = 0; bit < 24; bit += 8)
        texel |= (uint32_t)random_int(random, 0, alpha) << bit;
    return texel;
}

// Solid, a disc with a soft rim, or runs of clear, solid and translucent texels.
static const AtlasImage *add_image(RandomScene *scene, Size size, int style, bool opaque) {
    Random *random = &scene->random;
    Pixels pixels = pixels_create(size.width, size.height);
    int alpha = 255;
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            double radius = hypot((x + 0.5) / size.width - 0.5, (y + 0.5) / size.height - 0.5);
            if (style == 1)
                alpha = (int)CLAMP((0.5 - radius) * 4000, 0, 255);
            else if (style == 2 && chance(random, 0.2))
                alpha = chance(random, 0.5) ? random_int(random, 0, 255)
                                            : 255 * random_int(random, 0, 1);
            pixels_row(&pixels, y)[x] = random_texel(random, opaque && alpha ? 255 : alpha);
        }
    }
    const AtlasImage *image = atlas_add(scene->atlas, &pixels);
    pixels_destroy(&pixels);
    return image;
}

RandomScene random_scene_create(uint64_t seed, bool opaque) {
    RandomScene scene = {.random = {seed}, .atlas = atlas_create(), .queue = queue_create()};
    Random *random = &scene.random;
    const AtlasImage *images[IMAGES];
    for (int i = 0; i < IMAGES; i++) {
        Size size = {random_int(random, 1, 90), 0};
        size.height = random_int(random, 1, 90);
        if (i == 0)
            size = (Size){1, 1};
        else if (i == 1)
            size = seed % 2 ? (Size){4200, 9} : (Size){9, 4200};
        images[i] = add_image(&scene, size, i % 3, opaque);
    }
    for (int i = 0; i < RANDOM_SCENE_REGIONS; i++) {
        const AtlasImage *image = images[i % IMAGES];
        Rect rect = {0, 0, image->rect.width, image->rect.height};
        if (i >= RANDOM_SCENE_REGIONS / 2) {
            rect.x = random_int(random, 0, rect.width - 1);
            rect.y = random_int(random, 0, rect.height - 1);
            rect.width = random_int(random, 1, rect.width - rect.x);
            rect.height = random_int(random, 1, rect.height - rect.y);
        }
        scene.regions[i] = (Region){.image = image, .rect = rect};
    }
    return scene;
}

void random_scene_destroy(RandomScene *scene) {
    queue_destroy(scene->queue);
    atlas_destroy(scene->atlas);
}

static Paint random_paint(Random *random, bool opaque) {
    Paint paint = PAINT_PLAIN;
    if (chance(random, 0.3))
        paint.color = random_int(random, 0, 0xffffff);
    if (chance(random, 0.15)) {
        paint.effects.flash = (float)random_real(random, 0, 1);
        paint.effects.flash_color = random_int(random, 0, 0xffffff);
    }
    if (!opaque && chance(random, 0.2))
        paint.alpha = (float)random_real(random, 0, 1);
    if (!opaque && chance(random, 0.2))
        paint.effects.blend = random_int(random, BLEND_ALPHA + 1, BLEND_COUNT - 1);
    return paint;
}

static Affine random_placement(Random *random, Size size) {
    Point at = {random_real(random, -20, size.width + 20), 0}, scale = {1, 1};
    at.y = random_real(random, -20, size.height + 20);
    if (chance(random, 0.5))
        at = (Point){floor(at.x), floor(at.y)};
    if (chance(random, 0.4)) {
        double spread = chance(random, 0.1) ? 6 : 1.5;
        scale.x = exp2(random_real(random, -spread, spread));
        scale.y = chance(random, 0.5) ? scale.x : exp2(random_real(random, -spread, spread));
    }
    scale.x *= chance(random, 0.2) ? -1 : 1;
    scale.y *= chance(random, 0.2) ? -1 : 1;
    double rotation = chance(random, 0.3)   ? random_real(random, -PI, PI)
                      : chance(random, 0.2) ? random_int(random, 1, 7) * PI / 4
                                            : 0;
    return affine_make(at, rotation, scale.x, scale.y);
}

Quad random_scene_quad(RandomScene *scene, Size size, bool opaque, Region *region) {
    Random *random = &scene->random;
    *region = scene->regions[random_int(random, 0, RANDOM_SCENE_REGIONS - 1)];
    Quad quad = {.region = region, .extent = {region->rect.width, region->rect.height}};
    if (!opaque && chance(random, 0.5))
        region->flags |= SPRITE_LINEAR;
    if (chance(random, 0.15)) {
        region->flags |= SPRITE_REPEAT;
        quad.extent.x *= random_real(random, 0.5, 4);
        quad.extent.y *= random_real(random, 0.5, 4);
    }
    quad.paint = random_paint(random, opaque);
    if (!opaque && chance(random, 0.15)) {
        region->flags |= SPRITE_DISTANCE;
        region->distance_range = (float)exp2(random_real(random, 0, 6));
        quad.paint.grow = (float)random_real(random, -1, 2);
    }
    quad.to_frame = random_placement(random, size);
    Point anchor = {-floor(quad.extent.x * random_real(random, 0, 1)), 0};
    anchor.y = -floor(quad.extent.y * random_real(random, 0, 1));
    quad.to_frame.origin = affine_apply(&quad.to_frame, anchor);
    return quad;
}

const Pass *random_scene_pass(RandomScene *scene, Size size, int quads, bool opaque) {
    queue_begin(scene->queue, size, random_int(&scene->random, 0, 0xffffff), false);
    for (int i = 0; i < quads; i++) {
        Region region;
        Quad quad = random_scene_quad(scene, size, opaque, &region);
        queue_push(scene->queue, &(SortKey){{0}}, &quad, (Rect){0, 0, size.width, size.height});
    }
    return queue_end(scene->queue);
}

Pixels reference_picture(const Atlas *atlas, const Pass *pass) {
    Pixels picture = pixels_create(pass->size.width, pass->size.height);
    for (int i = 0; i < picture.width * picture.height; i++)
        picture.data[i] = pass->background;
    for (size_t i = 0; i < pass->sprite_count; i++) {
        const Sprite *sprite = &pass->sprites[i];
        reference_draw(&picture, sprite, &atlas_texture(atlas, sprite->texture)->pixels);
    }
    return picture;
}
