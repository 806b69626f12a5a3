// Turns a picture placed with real numbers into the integers of a Sprite. This is the one place
// where positions are rounded, for both backends.
#pragma once

#include "render/atlas.h"
#include "render/sprite_template.h"

// A part of an image, and how it is sampled.
typedef struct Region {
    const AtlasImage *image;
    Rect rect;      // within the image
    uint16_t flags; // SPRITE_LINEAR, SPRITE_REPEAT, SPRITE_DISTANCE
    // The texels of distance that a field's 0 to 255 span. The median of red, green and blue is
    // the distance: 127.5 at the edge, and more inside. The edge is one pixel wide; where the
    // two axes are scaled differently, that is exact only for a region one texel wide or high.
    float distance_range;
} Region;

typedef struct Paint {
    uint32_t color; // 0xRRGGBB
    float alpha;    // 0 to 1
    Effects effects;
    // For a distance field: how many texels the edge moves outward, as far as the range allows.
    float grow;
} Paint;

#define PAINT_PLAIN ((Paint){0xffffff, 1, EFFECTS_DEFAULTS, 0})

typedef struct Quad {
    const Region *region;
    Affine to_frame; // from the region's texels to the frame's pixels
    Point extent;    // in texels: the region's size, unless it repeats
    Paint paint;
} Quad;

// Rounds as the edge of a quad does: a half goes down.
double quad_snap(double pixels);

// `clip` lies within the frame. With `snap`, the edges of an upright quad move to whole pixels.
// False culls the quad: nothing of it shows, which includes any quad with NaN in it.
bool quad_to_sprite(const Quad *quad, Rect clip, bool snap, Sprite *sprite);
// An instance moves the quad, by whole pixels if it is to `snap`. False for a quad that is too
// large for this, or that cannot show.
bool quad_to_template(const Quad *quad, bool snap, SpriteTemplate *template);
// Gives a template another paint, apart from `grow`. False when that cannot show.
bool template_paint(SpriteTemplate *template, const Paint *paint);

// A whole image, texel for pixel, with its top left at a pixel of the frame.
typedef struct Blit {
    const AtlasImage *image;
    int x, y; // within +-2^30
} Blit;

// Shows what the same quads would, far more cheaply. Returns how many sprites it wrote.
size_t blits_to_sprites(const Blit *blits, size_t count, const Paint *paint, Rect clip,
                        Sprite *sprites);

// Fills `box`, which is not empty and lies within the clip, with the first texel of `image`. It
// shows what the same quad would, far more cheaply, and gives false when that is nothing.
bool fill_to_sprite(const AtlasImage *image, Rect box, const Paint *paint, Sprite *sprite);
