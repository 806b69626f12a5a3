// Keeps glyphs in the atlas. Each is rasterised when it is first drawn. Once there are too many,
// those that the last frame did not use are evicted. What is cached never changes the picture.
#pragma once

#include "gfx/text/font.h"

enum { SUBPIXEL_STEPS = 4, STRIKE_PAGE_GLYPHS = 64 };
enum { FIELD_SIZE = 64 }; // texels in an em, for the distance fields of a typeface

typedef struct GlyphCache GlyphCache;

typedef enum GlyphForm {
    FORM_BLIT,   // for drawing texel for pixel
    FORM_HINTED, // the same, with horizontal edges on whole pixels and in SUBPIXEL_STEPS positions
    FORM_SMOOTH, // has a clear border, for the linear filter
    FORM_FIELD,
} GlyphForm;

// How the glyphs of a face are made.
typedef struct StrikeStyle {
    float scale;   // texels in a unit of the face
    float outline; // in texels; above 0, the glyph is a white shape that much larger
    GlyphForm form;
} StrikeStyle;

typedef struct CachedGlyph {
    const AtlasImage *image; // NULL for a blank
    float left, top;         // from the pen, in texels; whole numbers in a blit
    uint32_t frame;          // of its last use; 0 until it is made
} CachedGlyph;

// The glyphs of one face in one style.
typedef struct Strike {
    GlyphCache *cache;
    const Face *face;
    StrikeStyle style;
    float distance_range, grow; // for drawing FORM_FIELD
    uint32_t frame;
    ARRAY(CachedGlyph *) pages; // NULL, or STRIKE_PAGE_GLYPHS of them
} Strike;

GlyphCache *glyph_cache_create(Atlas *atlas);
void glyph_cache_destroy(GlyphCache *cache);
void glyph_cache_begin_frame(GlyphCache *cache);
void glyph_cache_forget(GlyphCache *cache, const Face *face);

// Lasts until the next glyph_cache_begin_frame or glyph_cache_forget.
Strike *glyph_cache_strike(GlyphCache *cache, const Face *face, StrikeStyle style);
CachedGlyph *strike_rasterise(Strike *strike, uint32_t number);

// `number` is the glyph; in FORM_HINTED, that times SUBPIXEL_STEPS plus the shift.
static inline const CachedGlyph *strike_glyph(Strike *strike, uint32_t number) {
    size_t index = number / STRIKE_PAGE_GLYPHS;
    CachedGlyph *page = index < strike->pages.count ? strike->pages.items[index] : NULL;
    CachedGlyph *picture = page ? &page[number % STRIKE_PAGE_GLYPHS] : NULL;
    if (!picture || !picture->frame)
        picture = strike_rasterise(strike, number);
    picture->frame = strike->frame;
    return picture;
}
