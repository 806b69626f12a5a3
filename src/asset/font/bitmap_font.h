// Fonts whose glyphs are cut from pictures: BMFont, msdf-atlas-gen and the built-in one. Their
// unit is a texel of a page.
#pragma once

#include "asset/font/glyph.h"
#include "base/map.h"
#include "base/text.h"

enum {
    BITMAP_MAX_GLYPHS = 1 << 20,
    BITMAP_MAX_PAGES = 255,
    BITMAP_MAX_TEXELS = 1 << 27, // in all the pages
    BITMAP_MAX_LENGTH = 2048,    // of a glyph's sides, and of any other measure
};

typedef enum FieldType { FIELD_NONE, FIELD_SINGLE, FIELD_MULTIPLE } FieldType;

// Counts the bytes of a pixel, which start with blue and green.
typedef enum Channel { CHANNEL_RED = 2, CHANNEL_ALPHA, CHANNEL_ALL } Channel;

// What a channel holds, as BMFont numbers it.
typedef enum Content {
    CONTENT_GLYPH,
    CONTENT_OUTLINE,
    CONTENT_BOTH,
    CONTENT_ZERO,
    CONTENT_ONE,
} Content;

typedef struct BitmapGlyph {
    uint32_t character;
    Rect rect;
    float left, top; // from the pen on the baseline
    float advance;
    uint8_t page, channel;
    bool kerns; // comes first in some pair
} BitmapGlyph;

typedef struct FontPage {
    char *file;    // as the font has it; NULL for a page that it does not name
    Pixels pixels; // not premultiplied
    bool opaque;
} FontPage;

typedef struct BitmapFont {
    FontMetrics metrics;
    FieldType field;
    double distance_range;  // the texels of distance that 0 to 255 span
    double distance_middle; // how far inside the edge the middle of that range lies
    bool blocky;            // its texels are meant to show as squares
    bool whole_sizes;       // is only ever scaled by whole numbers
    bool outlined;
    Content contents[CHANNEL_ALL];
    ARRAY(BitmapGlyph) glyphs;
    ARRAY(FontPage) pages;
    uint32_t glyph_of_latin[256];
    Map glyph_of_character, kerning;
} BitmapFont;

// `file` holds what `path` does. `read` is for the pages.
BitmapFont *bitmap_font_load(const char *path, const Text *file, FileReader *read, Error *error);
BitmapFont *bitmap_font_builtin(void);
void bitmap_font_destroy(BitmapFont *font);

static inline uint32_t bitmap_font_find(const BitmapFont *font, uint32_t character) {
    return character < 256 ? font->glyph_of_latin[character]
                           : map_get(&font->glyph_of_character, character);
}

// Appends to `glyphs`.
void bitmap_font_shape(const BitmapFont *font, const TextRun *run, ShapedGlyphs *glyphs);
// Premultiplied colours, or opaque distances for a font that has a field.
GlyphArt bitmap_font_art(const BitmapFont *font, uint32_t index);

// For the readers of each format.
#define CHARACTER_OF_MISSING UINT32_MAX
BitmapFont *bitmap_font_create(void);
void bitmap_font_add(BitmapFont *font, BitmapGlyph glyph);
void bitmap_font_kern(BitmapFont *font, uint32_t first, uint32_t second, float amount);
void bitmap_font_name_page(BitmapFont *font, size_t page, const char *file);
// Takes "sdf", "msdf" and the like.
bool bitmap_font_set_field(BitmapFont *font, const char *type);
// Adds the spaces and the missing-character glyph that the font lacks, and measures its reach.
void bitmap_font_complete(BitmapFont *font);
bool bmfont_recognise(const Text *file);
bool bmfont_read(BitmapFont *font, const char *path, const Text *file, Error *error);
bool font_atlas_read(BitmapFont *font, const char *path, const Text *file, Error *error);
