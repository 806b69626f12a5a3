#include "asset/font/bitmap_font.h"
#include "fuzz.h"

enum { MOST_TRIED = 40 };

static void use_font(const BitmapFont *font) {
    REQUIRE(font->metrics.size > 0 && isfinite(font->metrics.ascent) &&
            isfinite(font->metrics.line_height));
    uint32_t characters[MOST_TRIED], count = MIN(font->glyphs.count, MOST_TRIED);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = font->glyphs.count - 1 - i;
        characters[i] = font->glyphs.items[index].character;
        GlyphArt art = bitmap_font_art(font, index);
        REQUIRE(isfinite(art.corner.x) && isfinite(art.corner.y));
        pixels_destroy(&art.pixels);
    }
    ShapedGlyphs shaped = {0};
    bitmap_font_shape(font, &(TextRun){characters, .end = count, .scale = 1}, &shaped);
    for (size_t i = 0; i < shaped.count; i++)
        REQUIRE(shaped.items[i].glyph < font->glyphs.count && isfinite(shaped.items[i].advance));
    array_free(&shaped);
}

void fuzz(const Text *file) {
    Error error = {""};
    BitmapFont *font = bitmap_font_load(FUZZ_FIRST, file, fuzz_read, &error);
    REQUIRE(font || error.message[0]);
    if (font) {
        use_font(font);
        bitmap_font_destroy(font);
    }
}
