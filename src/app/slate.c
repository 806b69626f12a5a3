#include "app/slate.h"

#include "asset/font/bitmap_font.h"
#include "base/utf8.h"
#include "render/quad.h"

enum { TAB_SPACES = 4 };

#define BLACK 0xff000000

// Where a glyph lies in the strip, and from the top left of its place in a line.
typedef struct Letter {
    Rect rect;
    Point corner;
} Letter;

typedef struct Drawing {
    ARRAY(Sprite) sprites;
    ARRAY(Batch) batches;
} Drawing;

struct Slate {
    Atlas *atlas;
    BitmapFont *font;
    Letter *letters;
    const AtlasImage *strip;    // a white texel, then every glyph
    const AtlasImage *unscaled; // a frame that is shown at another size, or NULL
    Size size;
    int scale;
    Target target;
    Drawing drawn, whole;
    Frame frame;
};

static void make_strip(Slate *slate) {
    const BitmapFont *font = slate->font;
    Size size = {1, SLATE_LINE_HEIGHT};
    GlyphArt *arts = memory_zeroed(font->glyphs.count, sizeof *arts);
    for (size_t i = 0; i < font->glyphs.count; i++) {
        GlyphArt art = arts[i] = bitmap_font_art(font, (uint32_t)i);
        slate->letters[i] = (Letter){{size.width, 0, art.pixels.width, art.pixels.height},
                                     {art.corner.x, art.corner.y + font->ascent}};
        size = (Size){size.width + art.pixels.width, MAX(size.height, art.pixels.height)};
    }
    slate->strip = atlas_reserve_apart(slate->atlas, size);
    Pixels strip = atlas_texels(slate->atlas, slate->strip);
    for (int y = 0; y < size.height; y++)
        memset(pixels_row(&strip, y), 255, size.width * sizeof(uint32_t));
    for (size_t i = 0; i < font->glyphs.count; i++) {
        Pixels place = pixels_view(&strip, slate->letters[i].rect);
        if (arts[i].pixels.data)
            pixels_copy(&place, &arts[i].pixels);
        pixels_destroy(&arts[i].pixels);
    }
    free(arts);
    atlas_changed(slate->atlas, slate->strip, (Rect){0, 0, size.width, size.height});
}

Slate *slate_create(Atlas *atlas) {
    Slate *slate = memory_zeroed(1, sizeof *slate);
    slate->atlas = atlas;
    slate->font = bitmap_font_builtin();
    slate->letters = memory_zeroed(slate->font->glyphs.count, sizeof *slate->letters);
    make_strip(slate);
    slate_begin(slate, (Size){1, 1}, 1);
    return slate;
}

void slate_destroy(Slate *slate) {
    atlas_remove(slate->atlas, slate->strip);
    if (slate->unscaled)
        atlas_remove(slate->atlas, slate->unscaled);
    bitmap_font_destroy(slate->font);
    free(slate->letters);
    array_free(&slate->drawn.sprites);
    array_free(&slate->drawn.batches);
    array_free(&slate->whole.sprites);
    array_free(&slate->whole.batches);
    free(slate);
}

int slate_scale_to_fit(Size window_px, Size wanted) {
    return MAX(1, MIN(window_px.width / wanted.width, window_px.height / wanted.height));
}

void slate_begin(Slate *slate, Size window_px, int scale) {
    slate->size = (Size){CLAMP(window_px.width, 1, FRAME_MAX_SIZE),
                         CLAMP(window_px.height, 1, FRAME_MAX_SIZE)};
    slate->scale = scale;
    slate->target.clip = (Rect){0, 0, slate->size.width, slate->size.height};
    slate->drawn.sprites.count = slate->drawn.batches.count = 0;
}

void slate_clip(Slate *slate, Rect clip) {
    slate->target.clip = rect_intersect(clip, (Rect){0, 0, slate->size.width, slate->size.height});
}

static void add_sprite(Drawing *drawing, const Sprite *sprite) {
    Batch *last = drawing->batches.count ? array_last(&drawing->batches) : NULL;
    if (last && last->texture == sprite->texture && !last->multiply)
        last->count++;
    else
        *array_push(&drawing->batches) = (Batch){drawing->sprites.count, 1, sprite->texture, false};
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

static void add_fill(const Slate *slate, Drawing *drawing, Rect box, uint32_t color) {
    Paint paint = paint_of(color);
    Sprite sprite;
    if (!rect_is_empty(box) && fill_to_sprite(slate->strip, box, &paint, &sprite))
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

void slate_fill(Slate *slate, Rect box, uint32_t color) {
    add_fill(slate, &slate->drawn, rect_intersect(box, slate->target.clip), color);
}

// Its ends are square and stick out by half the width, so that the lines of a shape meet.
void slate_line(Slate *slate, Point from, Point to, double width, uint32_t color) {
    Point along = {to.x - from.x, to.y - from.y};
    double length = sqrt(along.x * along.x + along.y * along.y);
    Point end = length > 0 ? (Point){along.x / length * width, along.y / length * width}
                           : (Point){width, 0};
    Affine to_window = {{along.x + end.x, along.y + end.y},
                        {-end.y, end.x},
                        {from.x - (end.x - end.y) / 2, from.y - (end.y + end.x) / 2}};
    add_quad(&slate->drawn, &slate->target, &(Region){slate->strip, {0, 0, 1, 1}, 0, 0}, to_window,
             color);
}

void slate_picture(Slate *slate, const AtlasImage *image, Rect box) {
    add_picture(&slate->drawn, &slate->target, image, box,
                box.width < image->rect.width ? SPRITE_LINEAR : 0);
}

typedef struct Step {
    uint32_t glyph;
    int bytes, advance;
} Step;

static Step read_character(const Slate *slate, const char *text, size_t size) {
    uint32_t character;
    int bytes = utf8_decode(text, size, &character);
    bool tab = *text == '\t';
    uint32_t glyph = bytes ? bitmap_font_find(slate->font, tab ? ' ' : character) : MISSING_GLYPH;
    int advance = (int)slate->font->glyphs.items[glyph].advance * (tab ? TAB_SPACES : 1);
    return (Step){glyph, MAX(bytes, 1), advance * slate->scale};
}

int slate_text(Slate *slate, int x, int y, uint32_t color, const char *text, size_t size) {
    int scale = slate->scale;
    for (size_t at = 0; at < size && text[at];) {
        Step step = read_character(slate, text + at, size - at);
        const Letter *letter = &slate->letters[step.glyph];
        Point corner = {x + letter->corner.x * scale, y + letter->corner.y * scale};
        if (!rect_is_empty(letter->rect))
            add_quad(&slate->drawn, &slate->target, &(Region){slate->strip, letter->rect, 0, 0},
                     affine_make(corner, 0, scale, scale), color);
        x += step.advance;
        at += step.bytes;
    }
    return x;
}

static size_t measure(const Slate *slate, const char *text, size_t size, int most, int *width) {
    size_t at = 0;
    for (*width = 0; at < size && text[at];) {
        Step step = read_character(slate, text + at, size - at);
        if (step.advance > most - *width)
            break;
        *width += step.advance;
        at += step.bytes;
    }
    return at;
}

int slate_text_width(const Slate *slate, const char *text, size_t size) {
    int width;
    measure(slate, text, size, INT32_MAX, &width);
    return width;
}

size_t slate_text_fit(const Slate *slate, const char *text, size_t size, int width) {
    return measure(slate, text, size, width, &(int){0});
}

// Sprites are whole pixels, so moving them changes nothing in the picture.
static void add_frame(Drawing *drawing, const Frame *frame, int x, int y) {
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

static const AtlasImage *rasterise(Slate *slate, const Frame *frame, Rasteriser rasteriser) {
    Rect all = {0, 0, frame->size.width, frame->size.height};
    const AtlasImage *old = slate->unscaled;
    if (!old || old->rect.width != all.width || old->rect.height != all.height) {
        if (old)
            atlas_remove(slate->atlas, old);
        slate->unscaled = atlas_reserve_apart(slate->atlas, frame->size);
    }
    Pixels texels = atlas_texels(slate->atlas, slate->unscaled);
    rasteriser.draw(rasteriser.context, frame, slate->atlas, &texels, NULL);
    atlas_changed(slate->atlas, slate->unscaled, all);
    return slate->unscaled;
}

static void add_bars(Slate *slate, Rect around) {
    Rect bars[4];
    rects_around(around, slate->size, bars);
    for (size_t i = 0; i < COUNT_OF(bars); i++)
        add_fill(slate, &slate->whole, bars[i], BLACK);
}

const Frame *slate_cover(Slate *slate, const Frame *frame, Rect viewport, Rasteriser rasteriser) {
    Drawing *whole = &slate->whole, *drawn = &slate->drawn;
    Target window = {{0, 0, slate->size.width, slate->size.height}, false};
    Rect seen = rect_intersect(viewport, window.clip);
    whole->sprites.count = whole->batches.count = 0;
    if (!rect_is_empty(seen)) {
        add_bars(slate, seen);
        if (seen.width == frame->size.width && seen.height == frame->size.height)
            add_frame(whole, frame, seen.x, seen.y);
        else if (frame->sprite_count)
            add_picture(whole, &window, rasterise(slate, frame, rasteriser), viewport, 0);
    }
    add_frame(whole,
              &(Frame){.sprites = drawn->sprites.items,
                       .sprite_count = drawn->sprites.count,
                       .batches = drawn->batches.items,
                       .batch_count = drawn->batches.count},
              0, 0);
    slate->frame = (Frame){.size = slate->size,
                           .background = frame->background,
                           .sprites = whole->sprites.items,
                           .sprite_count = whole->sprites.count,
                           .batches = whole->batches.items,
                           .batch_count = whole->batches.count};
    return &slate->frame;
}
