#include "asset/font/typeface.h"

#include <ft2build.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_COLOR_H
#include FT_GLYPH_H
#include FT_OUTLINE_H
#include FT_STROKER_H

#include "asset/font/shaper.h"

enum { SUBPIXELS = 64, MAX_REACH_EMS = 16, ART_MAX_SIZE = 4096 };

struct Typeface {
    Text file;
    FT_Library library;
    FT_Face face;
    FT_F26Dot6 size; // as last set
    Shaper *shaper;
};

bool typeface_recognise(const Text *file) {
    static const char TAGS[][4] = {{0, 1, 0, 0}, "OTTO", "true", "ttcf"};
    for (size_t i = 0; i < COUNT_OF(TAGS); i++)
        if (file->count >= 4 && memcmp(file->items, TAGS[i], 4) == 0)
            return true;
    return false;
}

static size_t big_endian(const char *bytes, int size) {
    size_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[i];
    return value;
}

// FreeType skips a table that the file is too short for, and the text would be silently wrong.
static bool check_tables(const Text *file, Error *error) {
    const size_t header = 12, record = 16;
    if (memcmp(file->items, "ttcf", 4) == 0)
        return true;
    size_t count = file->count < header ? 1 : big_endian(file->items + 4, 2);
    if (header + count * record > file->count)
        return error_set(error, "the font is cut short, in its list of tables");
    for (const char *table = file->items + header; count--; table += record)
        if (big_endian(table + 8, 4) + big_endian(table + 12, 4) > file->count)
            return error_set(error, "the font is cut short, before the end of its table \"%.4s\"",
                             table);
    return true;
}

static bool has_color_layers(FT_Face face) {
    FT_UInt layer, color;
    for (FT_Long glyph = 0; glyph < face->num_glyphs; glyph++)
        if (FT_Get_Color_Glyph_Layer(face, (FT_UInt)glyph, &layer, &color, &(FT_LayerIterator){0}))
            return true;
    return false;
}

static bool open_face(Typeface *typeface, Error *error) {
    FT_Error code = FT_Init_FreeType(&typeface->library);
    if (!code)
        code = FT_New_Memory_Face(typeface->library, (const FT_Byte *)typeface->file.items,
                                  (FT_Long)typeface->file.count, 0, &typeface->face);
    if (code)
        return error_set(error, "the font is damaged (FreeType error 0x%02x)", code);
    if (!FT_IS_SCALABLE(typeface->face) || typeface->face->units_per_EM == 0)
        return error_set(error, "the font has no outlines; embedded bitmaps are not supported");
    if (FT_HAS_COLOR(typeface->face) && !has_color_layers(typeface->face))
        report("the font %s is drawn in plain outlines: its colours are not in COLR version 0",
               typeface->face->family_name ? typeface->face->family_name : "with no name");
    return true;
}

Typeface *typeface_create(Text *file, Error *error) {
    Typeface *typeface = memory_zeroed(1, sizeof *typeface);
    typeface->file = *file;
    *file = (Text){0};
    if (!check_tables(&typeface->file, error) || !open_face(typeface, error)) {
        typeface_destroy(typeface);
        return NULL;
    }
    typeface->shaper = shaper_create(&typeface->file);
    return typeface;
}

void typeface_destroy(Typeface *typeface) {
    if (typeface->shaper)
        shaper_destroy(typeface->shaper);
    FT_Done_FreeType(typeface->library);
    array_free(&typeface->file);
    free(typeface);
}

TypefaceMetrics typeface_metrics(const Typeface *typeface) {
    FT_Face face = typeface->face;
    double em = face->units_per_EM;
    FT_Pos across = MAX(MAX(-face->bbox.xMin, face->bbox.xMax), face->max_advance_width);
    FT_Pos reach = MAX(across, MAX(-face->bbox.yMin, face->bbox.yMax));
    return (TypefaceMetrics){
        face->ascender > 0 ? MIN(face->ascender / em, MAX_REACH_EMS) : 1,
        face->height > 0 ? MIN(face->height / em, MAX_REACH_EMS) : 1.25,
        CLAMP((double)reach / em, 1, MAX_REACH_EMS),
    };
}

uint32_t typeface_find(Typeface *typeface, uint32_t character) {
    return shaper_find(typeface->shaper, character);
}

void typeface_shape(Typeface *typeface, const TextRun *run, ShapedGlyphs *glyphs) {
    shaper_shape(typeface->shaper, run, glyphs);
}

static GlyphArt copy_bitmap(const FT_Bitmap *bitmap, int left, int top) {
    bool colored = bitmap->pixel_mode == FT_PIXEL_MODE_BGRA;
    if (!bitmap->width || !bitmap->rows || bitmap->width > ART_MAX_SIZE ||
        bitmap->rows > ART_MAX_SIZE || (!colored && bitmap->pixel_mode != FT_PIXEL_MODE_GRAY))
        return (GlyphArt){0};
    GlyphArt art = {pixels_create((int)bitmap->width, (int)bitmap->rows), {left, -top}};
    for (int y = 0; y < art.pixels.height; y++) {
        const uint8_t *from = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch;
        uint32_t *to = pixels_row(&art.pixels, y);
        if (colored)
            memcpy(to, from, art.pixels.width * sizeof *to);
        for (int x = 0; !colored && x < art.pixels.width; x++)
            to[x] = white_of_alpha(from[x]);
    }
    return art;
}

static FT_Pos subpixels(double pixels) {
    return (FT_Pos)(pixels * SUBPIXELS + 0.5);
}

static GlyphArt render_grown(Typeface *typeface, FT_Outline *outline, double radius) {
    FT_Glyph glyph;
    if (FT_New_Glyph(typeface->library, FT_GLYPH_FORMAT_OUTLINE, &glyph))
        return (GlyphArt){0};
    FT_Outline *own = &((FT_OutlineGlyph)glyph)->outline;
    FT_Stroker stroker = NULL;
    bool ok = !FT_Outline_New(typeface->library, outline->n_points, outline->n_contours, own) &&
              !FT_Outline_Copy(outline, own);
    if (ok && radius > 0 && !FT_Stroker_New(typeface->library, &stroker)) {
        FT_Stroker_Set(stroker, subpixels(radius), FT_STROKER_LINECAP_ROUND,
                       FT_STROKER_LINEJOIN_ROUND, 0);
        ok = !FT_Glyph_StrokeBorder(&glyph, stroker, false, true);
        FT_Stroker_Done(stroker);
    }
    GlyphArt art = {0};
    if (ok && !FT_Glyph_To_Bitmap(&glyph, FT_RENDER_MODE_NORMAL, NULL, true)) {
        FT_BitmapGlyph drawn = (FT_BitmapGlyph)glyph;
        art = copy_bitmap(&drawn->bitmap, drawn->left, drawn->top);
    }
    FT_Done_Glyph(glyph);
    return art;
}

static GlyphArt render_box(Typeface *typeface, Rendering rendering) {
    static const Point CORNERS[] = {{0.05, 0},    {0.05, 0.7},  {0.45, 0.7},  {0.45, 0},
                                    {0.11, 0.06}, {0.39, 0.06}, {0.39, 0.64}, {0.11, 0.64}};
    FT_Outline box;
    if (FT_Outline_New(typeface->library, COUNT_OF(CORNERS), 2, &box))
        return (GlyphArt){0};
    for (size_t i = 0; i < COUNT_OF(CORNERS); i++) {
        box.points[i] = (FT_Vector){subpixels(CORNERS[i].x * rendering.size + rendering.shift),
                                    subpixels(CORNERS[i].y * rendering.size)};
        box.tags[i] = FT_CURVE_TAG_ON;
    }
    box.contours[0] = 3;
    box.contours[1] = 7;
    GlyphArt art = render_grown(typeface, &box, rendering.outline);
    FT_Outline_Done(typeface->library, &box);
    return art;
}

static bool load_outline(Typeface *typeface, uint32_t glyph, Rendering rendering) {
    FT_Face face = typeface->face;
    FT_F26Dot6 size = MAX(subpixels(rendering.size), SUBPIXELS);
    if (size != typeface->size && FT_Set_Char_Size(face, 0, size, 72, 72))
        return false;
    typeface->size = size;
    FT_Int32 hinting = rendering.hinted ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
    if (FT_Load_Glyph(face, glyph, hinting | FT_LOAD_NO_BITMAP | FT_LOAD_COLOR) ||
        face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return false;
    FT_BBox box;
    FT_Outline_Get_CBox(&face->glyph->outline, &box);
    FT_Pos reach = MAX(MAX(-box.xMin, box.xMax), MAX(-box.yMin, box.yMax));
    return reach <= MIN(size * MAX_REACH_EMS, ART_MAX_SIZE * SUBPIXELS) &&
           (glyph != MISSING_GLYPH || reach > 0);
}

GlyphArt typeface_art(Typeface *typeface, uint32_t glyph, Rendering rendering) {
    if (!load_outline(typeface, glyph, rendering))
        return render_box(typeface, rendering);
    FT_GlyphSlot slot = typeface->face->glyph;
    FT_Outline_Translate(&slot->outline, subpixels(rendering.shift), 0);
    if (rendering.outline > 0)
        return render_grown(typeface, &slot->outline, rendering.outline);
    if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL))
        return render_box(typeface, rendering);
    return copy_bitmap(&slot->bitmap, slot->bitmap_left, slot->bitmap_top);
}
