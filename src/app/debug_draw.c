#include "app/debug_draw.h"

#include "asset/font/bitmap_font.h"
#include "base/nfc.h"
#include "base/utf8.h"
#include "render/quad.h"

enum { TAB_SPACES = 4 };

#define BLACK 0xff000000

// Where a glyph lies in the strip, and from the top left of its place in a line.
typedef struct DebugGlyph {
    Rect rect;
    Point corner;
} DebugGlyph;

typedef struct Drawing {
    ARRAY(Sprite) sprites;
    ARRAY(Batch) batches;
} Drawing;

struct DebugDraw {
    Atlas *atlas;
    BitmapFont *font;
    DebugGlyph *letters;
    const AtlasImage *strip;    // a white texel, then every glyph
    const AtlasImage *unscaled; // a frame that is shown at another size, or NULL
    Size size;
    int scale;
    Target target;
    Drawing drawn, whole;
    Pass frame;
};

static void make_strip(DebugDraw *debug) {
    const BitmapFont *font = debug->font;
    Size size = {1, DEBUG_LINE_HEIGHT};
    GlyphArt *arts = memory_zeroed(font->glyphs.count, sizeof *arts);
    for (size_t i = 0; i < font->glyphs.count; i++) {
        GlyphArt art = arts[i] = bitmap_font_art(font, (uint32_t)i);
        debug->letters[i] = (DebugGlyph){{size.width, 0, art.pixels.width, art.pixels.height},
                                         {art.corner.x, art.corner.y + font->ascent}};
        size = (Size){size.width + art.pixels.width, MAX(size.height, art.pixels.height)};
    }
    debug->strip = atlas_reserve_apart(debug->atlas, size);
    Pixels strip = atlas_texels(debug->atlas, debug->strip);
    for (int y = 0; y < size.height; y++)
        memset(pixels_row(&strip, y), 255, size.width * sizeof(uint32_t));
    for (size_t i = 0; i < font->glyphs.count; i++) {
        Pixels place = pixels_view(&strip, debug->letters[i].rect);
        if (arts[i].pixels.data)
            pixels_copy(&place, &arts[i].pixels);
        pixels_destroy(&arts[i].pixels);
    }
    free(arts);
    atlas_changed(debug->atlas, debug->strip, (Rect){0, 0, size.width, size.height});
}

DebugDraw *debug_draw_create(Atlas *atlas) {
    DebugDraw *debug = memory_zeroed(1, sizeof *debug);
    debug->atlas = atlas;
    debug->font = bitmap_font_builtin();
    debug->letters = memory_zeroed(debug->font->glyphs.count, sizeof *debug->letters);
    make_strip(debug);
    debug_draw_begin(debug, (Size){1, 1}, 1);
    return debug;
}

void debug_draw_destroy(DebugDraw *debug) {
    atlas_remove(debug->atlas, debug->strip);
    if (debug->unscaled)
        atlas_remove(debug->atlas, debug->unscaled);
    bitmap_font_destroy(debug->font);
    free(debug->letters);
    array_free(&debug->drawn.sprites);
    array_free(&debug->drawn.batches);
    array_free(&debug->whole.sprites);
    array_free(&debug->whole.batches);
    free(debug);
}

void debug_draw_begin(DebugDraw *debug, Size window_px, int scale) {
    debug->size = (Size){CLAMP(window_px.width, 1, FRAME_MAX_SIZE),
                         CLAMP(window_px.height, 1, FRAME_MAX_SIZE)};
    debug->scale = scale;
    debug->target.clip = (Rect){0, 0, debug->size.width, debug->size.height};
    debug->drawn.sprites.count = debug->drawn.batches.count = 0;
}

void debug_draw_clip(DebugDraw *debug, Rect clip) {
    debug->target.clip = rect_intersect(clip, (Rect){0, 0, debug->size.width, debug->size.height});
}

static void add_sprite(Drawing *drawing, const Sprite *sprite) {
    Batch *last = drawing->batches.count ? array_last(&drawing->batches) : NULL;
    if (last && last->material.texture == sprite->texture && last->material.blend == sprite->blend)
        last->count++;
    else
        *array_push(&drawing->batches) =
            (Batch){drawing->sprites.count, 1, sprite_material(sprite)};
    *array_push(&drawing->sprites) = *sprite;
}

static Paint paint_of(uint32_t color) {
    Paint paint = PAINT_PLAIN;
    paint.color = color & 0xffffff;
    paint.alpha = (float)(color >> 24) / 255;
    return paint;
}

static void add_quad(Drawing *drawing, const Target *target, const Region *region, Affine to_window,
                     uint32_t color) {
    Quad quad = {region, to_window, {region->rect.width, region->rect.height}, paint_of(color)};
    Sprite sprite;
    if (quad_to_sprite(&quad, target, &sprite))
        add_sprite(drawing, &sprite);
}

static void add_fill(const DebugDraw *debug, Drawing *drawing, Rect box, uint32_t color) {
    Paint paint = paint_of(color);
    Sprite sprite;
    if (!rect_is_empty(box) && fill_to_sprite(debug->strip, box, &paint, &sprite))
        add_sprite(drawing, &sprite);
}

static void add_picture(Drawing *drawing, const Target *target, const AtlasImage *image, Rect box,
                        uint16_t flags) {
    Region region = {image, {0, 0, image->rect.width, image->rect.height}, flags, 0};
    add_quad(drawing, target, &region,
             affine_make((Point){box.x, box.y}, 0, (double)box.width / image->rect.width,
                         (double)box.height / image->rect.height),
             UINT32_MAX);
}

void debug_draw_fill(DebugDraw *debug, Rect box, uint32_t color) {
    add_fill(debug, &debug->drawn, rect_intersect(box, debug->target.clip), color);
}

// Its ends are square and stick out by half the width, so that the lines of a shape meet.
void debug_draw_line(DebugDraw *debug, Point from, Point to, double width, uint32_t color) {
    Point along = {to.x - from.x, to.y - from.y};
    double length = sqrt(along.x * along.x + along.y * along.y);
    Point end = length > 0 ? (Point){along.x / length * width, along.y / length * width}
                           : (Point){width, 0};
    Affine to_window = {{along.x + end.x, along.y + end.y},
                        {-end.y, end.x},
                        {from.x - (end.x - end.y) / 2, from.y - (end.y + end.x) / 2}};
    add_quad(&debug->drawn, &debug->target, &(Region){debug->strip, {0, 0, 1, 1}, 0, 0}, to_window,
             color);
}

void debug_draw_picture(DebugDraw *debug, const AtlasImage *image, Rect box) {
    add_picture(&debug->drawn, &debug->target, image, box,
                box.width < image->rect.width ? SPRITE_LINEAR : 0);
}

typedef struct NextGlyph {
    uint32_t glyph;
    int bytes, advance;
} NextGlyph;

static NextGlyph read_character(const DebugDraw *debug, const char *text, size_t size) {
    NfcSequence normal;
    int bytes = (int)nfc_read_sequence(text, size, &normal);
    uint32_t character = bytes ? normal.characters[0] : 0;
    if (normal.count > 1) // the font has no marks, so each is a box of its own
        bytes = utf8_decode(text, size, &character);
    bool tab = *text == '\t';
    uint32_t glyph = bytes ? bitmap_font_find(debug->font, tab ? ' ' : character) : MISSING_GLYPH;
    int advance = (int)debug->font->glyphs.items[glyph].advance * (tab ? TAB_SPACES : 1);
    return (NextGlyph){glyph, MAX(bytes, 1), advance * debug->scale};
}

int debug_draw_text(DebugDraw *debug, int x, int y, uint32_t color, const char *text, size_t size) {
    int scale = debug->scale;
    for (size_t at = 0; at < size && text[at];) {
        NextGlyph step = read_character(debug, text + at, size - at);
        const DebugGlyph *letter = &debug->letters[step.glyph];
        Point corner = {x + letter->corner.x * scale, y + letter->corner.y * scale};
        if (!rect_is_empty(letter->rect))
            add_quad(&debug->drawn, &debug->target, &(Region){debug->strip, letter->rect, 0, 0},
                     affine_make(corner, 0, scale, scale), color);
        x += step.advance;
        at += step.bytes;
    }
    return x;
}

static size_t measure(const DebugDraw *debug, const char *text, size_t size, int most, int *width) {
    size_t at = 0;
    for (*width = 0; at < size && text[at];) {
        NextGlyph step = read_character(debug, text + at, size - at);
        if (step.advance > most - *width)
            break;
        *width += step.advance;
        at += step.bytes;
    }
    return at;
}

int debug_draw_text_width(const DebugDraw *debug, const char *text, size_t size) {
    int width;
    measure(debug, text, size, INT32_MAX, &width);
    return width;
}

size_t debug_draw_text_fit(const DebugDraw *debug, const char *text, size_t size, int width) {
    return measure(debug, text, size, width, &(int){0});
}

// Sprites are whole pixels, so moving them changes nothing in the picture.
static void add_frame(Drawing *drawing, const Pass *frame, int x, int y) {
    size_t first = drawing->sprites.count;
    for (size_t i = 0; i < frame->batch_count; i++) {
        *array_push(&drawing->batches) = frame->batches[i];
        array_last(&drawing->batches)->first += first;
    }
    array_resize(&drawing->sprites, first + frame->sprite_count);
    for (size_t i = 0; i < frame->sprite_count; i++) {
        Sprite *sprite = &drawing->sprites.items[first + i];
        *sprite = frame->sprites[i];
        sprite->left += x, sprite->right += x;
        sprite->top += y, sprite->bottom += y;
    }
}

static const AtlasImage *rasterise(DebugDraw *debug, const Pass *frame, Rasteriser rasteriser) {
    Rect all = {0, 0, frame->size.width, frame->size.height};
    const AtlasImage *old = debug->unscaled;
    if (!old || old->rect.width != all.width || old->rect.height != all.height) {
        if (old)
            atlas_remove(debug->atlas, old);
        debug->unscaled = atlas_reserve_apart(debug->atlas, frame->size);
    }
    Pixels texels = atlas_texels(debug->atlas, debug->unscaled);
    rasteriser.draw(rasteriser.context, frame, debug->atlas, &texels, NULL);
    atlas_changed(debug->atlas, debug->unscaled, all);
    return debug->unscaled;
}

static void add_bars(DebugDraw *debug, Rect around) {
    Rect bars[4];
    rects_around(around, debug->size, bars);
    for (size_t i = 0; i < COUNT_OF(bars); i++)
        add_fill(debug, &debug->whole, bars[i], BLACK);
}

const Pass *debug_draw_cover(DebugDraw *debug, const Pass *frame, Rect viewport,
                             Rasteriser rasteriser) {
    Drawing *whole = &debug->whole, *drawn = &debug->drawn;
    Target window = {{0, 0, debug->size.width, debug->size.height}, false};
    Rect seen = rect_intersect(viewport, window.clip);
    whole->sprites.count = whole->batches.count = 0;
    if (!rect_is_empty(seen)) {
        add_bars(debug, seen);
        if (seen.width == frame->size.width && seen.height == frame->size.height)
            add_frame(whole, frame, seen.x, seen.y);
        else if (frame->sprite_count)
            add_picture(whole, &window, rasterise(debug, frame, rasteriser), viewport, 0);
    }
    add_frame(whole,
              &(Pass){.sprites = drawn->sprites.items,
                      .sprite_count = drawn->sprites.count,
                      .batches = drawn->batches.items,
                      .batch_count = drawn->batches.count},
              0, 0);
    debug->frame = (Pass){.size = debug->size,
                          .background = frame->background,
                          .sprites = whole->sprites.items,
                          .sprite_count = whole->sprites.count,
                          .batches = whole->batches.items,
                          .batch_count = whole->batches.count};
    return &debug->frame;
}
