// A paragraph is decoded, cut into runs of one face, script and direction, and shaped. Then its
// glyphs are broken into lines, and each line is put in the order in which it is seen.
#include "gfx/text/layout.h"

#include <string.h>

#include "asset/font/unicode.h"
#include "base/utf8.h"
#include "gfx/text/bidi.h"

enum { REPLACEMENT = 0xfffd, IDEOGRAPHIC_SPACE = 0x3000, TAB_SPACES = 4 };

// Text fits a width that was measured from it, whatever the rounding.
#define SLACK_PX (1.0 / 64)

// All of this is about the paragraph at hand.
struct Typesetter {
    const LayoutInput *input;
    ARRAY(uint32_t) characters, offsets, scripts;
    ARRAY(uint8_t) faces, levels;
    bool latin; // all Latin-1: `scripts` and `levels` are not set
    bool tabs, mixed_directions, right_to_left;
    ShapedGlyphs glyphs;
};

Typesetter *typesetter_create(void) {
    return memory_zeroed(1, sizeof(Typesetter));
}

void typesetter_destroy(Typesetter *setter) {
    array_free(&setter->characters);
    array_free(&setter->offsets);
    array_free(&setter->scripts);
    array_free(&setter->faces);
    array_free(&setter->levels);
    array_free(&setter->glyphs);
    free(setter);
}

// Returns where the paragraph ends. A tab is shaped as a space.
static size_t decode(Typesetter *setter, size_t at) {
    const char *string = setter->input->string;
    uint32_t *characters = setter->characters.items, *offsets = setter->offsets.items, all = 0;
    size_t count = 0, size = setter->input->size;
    setter->tabs = false;
    for (int length; at < size; at += length) {
        uint32_t character = (uint8_t)string[at];
        length = 1;
        if ((int8_t)character < ' ') {
            if (character == '\n' || character == '\r')
                break;
            uint32_t decoded = REPLACEMENT;
            length = utf8_decode(string + at, size - at, &decoded);
            length = MAX(length, 1);
            setter->tabs |= decoded == '\t';
            all |= character = decoded == '\t' ? ' ' : decoded;
        }
        characters[count] = character;
        offsets[count++] = (uint32_t)at;
    }
    setter->characters.count = count;
    setter->latin = all < 256;
    return at;
}

// A character that many scripts share takes the script before it, or else the first.
static void find_scripts_and_levels(Typesetter *setter) {
    size_t count = setter->characters.count;
    array_resize(&setter->scripts, count);
    array_resize(&setter->levels, count);
    uint32_t script = 0, first_script = 0;
    for (size_t i = 0; i < count; i++) {
        CharacterInfo info = unicode_info(setter->characters.items[i]);
        setter->scripts.items[i] = script = info.script ? info.script : script;
        setter->levels.items[i] = info.bidi;
        setter->mixed_directions |= info.bidi == BIDI_RIGHT || info.bidi == BIDI_ARABIC;
        first_script = first_script ? first_script : script;
    }
    for (size_t i = 0; i < count && !setter->scripts.items[i]; i++)
        setter->scripts.items[i] = first_script ? first_script : SCRIPT_LATIN;
    if (setter->mixed_directions)
        setter->right_to_left = bidi_resolve(setter->characters.items, setter->levels.items, count);
    else
        memset(setter->levels.items, 0, count);
}

static bool face_has(const Face *face, uint32_t character) {
    return face->bitmap ? bitmap_font_find(face->bitmap, character)
                        : typeface_find(face->typeface, character);
}

// The first face that has each character. A mark stays with its letter where it can.
static void choose_faces(Typesetter *setter, const Font *font) {
    size_t count = setter->characters.count;
    array_resize(&setter->faces, count);
    memset(setter->faces.items, 0, count);
    for (size_t i = 0, face = 0; font->face_count > 1 && i < count; i++) {
        uint32_t character = setter->characters.items[i];
        bool stays = character >= 256 && unicode_info(character).bidi == BIDI_MARK &&
                     (unicode_is_invisible(character) || face_has(font->faces[face], character));
        if (!stays) {
            for (face = 0; face < (size_t)font->face_count; face++)
                if (face_has(font->faces[face], character))
                    break;
            face %= font->face_count;
        }
        setter->faces.items[i] = (uint8_t)face;
    }
}

// A bitmap font knows no scripts, and may kern across them.
static uint32_t run_end(const Typesetter *setter, uint32_t first) {
    const Font *font = setter->input->font;
    uint32_t count = (uint32_t)setter->characters.count, end = first + 1;
    if (setter->latin && font->face_count == 1)
        return count;
    const uint8_t *faces = setter->faces.items, *levels = setter->levels.items;
    bool by_script = !setter->latin && font->faces[faces[first]]->typeface;
    while (end < count && faces[end] == faces[first] &&
           (setter->latin || levels[end] == levels[first]) &&
           (!by_script || setter->scripts.items[end] == setter->scripts.items[first]))
        end++;
    return end;
}

static void shape(Typesetter *setter) {
    const Font *font = setter->input->font;
    setter->mixed_directions = setter->right_to_left = false;
    if (!setter->latin)
        find_scripts_and_levels(setter);
    choose_faces(setter, font);
    setter->glyphs.count = 0;
    TextRun run = {.characters = setter->characters.items};
    for (; run.first < setter->characters.count; run.first = run.end) {
        int index = setter->faces.items[run.first];
        run.end = run_end(setter, run.first);
        run.script = setter->latin ? SCRIPT_LATIN : setter->scripts.items[run.first];
        run.right_to_left = !setter->latin && setter->levels.items[run.first] % 2;
        run.scale = font->scales[index];
        if (font->faces[index]->bitmap)
            bitmap_font_shape(font->faces[index]->bitmap, &run, &setter->glyphs);
        else
            typeface_shape(font->faces[index]->typeface, &run, &setter->glyphs);
    }
}

static bool is_space(const Typesetter *setter, size_t glyph) {
    uint32_t character = setter->characters.items[setter->glyphs.items[glyph].cluster];
    return character == ' ' || character == IDEOGRAPHIC_SPACE;
}

// For a glyph that is no space, and not the first of the paragraph.
static bool may_break_before(const Typesetter *setter, size_t glyph) {
    uint32_t at = setter->glyphs.items[glyph].cluster;
    uint32_t before = setter->characters.items[at - 1];
    return before == ' ' || before == IDEOGRAPHIC_SPACE ||
           unicode_breaks_between(before, setter->characters.items[at]);
}

static bool starts_cluster(const Typesetter *setter, size_t glyph) {
    return setter->glyphs.items[glyph].cluster > setter->glyphs.items[glyph - 1].cluster;
}

// `x` is how far along its line the glyph stands.
static double advance_at(const Typesetter *setter, size_t index, double x) {
    const ShapedGlyph *glyph = &setter->glyphs.items[index];
    if (!setter->tabs || setter->input->string[setter->offsets.items[glyph->cluster]] != '\t')
        return glyph->advance;
    double stop = MAX(TAB_SPACES * glyph->advance, 1);
    return (floor((x + SLACK_PX) / stop) + 1) * stop - x;
}

// The first glyph of the next line. Spaces may hang over the edge, and a word that is too long for
// a line of its own is cut where it stops fitting.
static size_t line_end(const Typesetter *setter, size_t first) {
    size_t count = setter->glyphs.count, over = first, ink = first;
    if (isnan(setter->input->width))
        return count;
    double x = 0, limit = setter->input->width + SLACK_PX;
    for (; over < count; over++) {
        x += advance_at(setter, over, x);
        if (x > limit && !is_space(setter, over))
            break;
    }
    if (over == count)
        return count;
    while (is_space(setter, ink))
        ink++;
    for (size_t end = over; end > ink; end--)
        if (!is_space(setter, end) && starts_cluster(setter, end) && may_break_before(setter, end))
            return end;
    while (over > first && !starts_cluster(setter, over))
        over--;
    if (over == first)
        while (++over < count && (!starts_cluster(setter, over) || is_space(setter, over)))
            continue;
    return over;
}

static void reverse(ShapedGlyph *first, ShapedGlyph *end) {
    for (; end - first > 1; first++) {
        ShapedGlyph swapped = *--end;
        *end = *first;
        *first = swapped;
    }
}

static void reorder(Typesetter *setter, size_t first, size_t end) {
    ShapedGlyph *glyphs = setter->glyphs.items;
    for (int level = 2; level > 0; level--) {
        for (size_t from = first, to; from < end; from = to + 1) {
            for (to = from; to < end && setter->levels.items[glyphs[to].cluster] >= level;)
                to++;
            reverse(glyphs + from, glyphs + to);
        }
    }
}

// How much wider each space must be for the line to fill the width.
static double justification(const Typesetter *setter, size_t first, size_t end) {
    double x = 0;
    int spaces = 0;
    for (size_t i = first; i < end; i++) {
        x += advance_at(setter, i, x);
        spaces += setter->characters.items[setter->glyphs.items[i].cluster] == ' ';
    }
    return spaces ? MAX(setter->input->width - x, 0) / spaces : 0;
}

static void add_line(Typesetter *setter, size_t first, size_t end, Layout *layout) {
    bool wrapped = end < setter->glyphs.count;
    while (!isnan(setter->input->width) && end > first && is_space(setter, end - 1))
        end--;
    if (setter->mixed_directions)
        reorder(setter, first, end);
    Align align = setter->input->align;
    double gap = align == ALIGN_JUSTIFY && wrapped ? justification(setter, first, end) : 0, x = 0;
    if (align == ALIGN_START || align == ALIGN_JUSTIFY)
        align = setter->right_to_left ? ALIGN_RIGHT : ALIGN_LEFT;

    size_t count = layout->glyphs.count;
    array_reserve(&layout->glyphs, count + end - first);
    const Typesetter own = *setter; // which the stores below cannot change
    for (size_t i = first; i < end; i++) {
        const ShapedGlyph *glyph = &own.glyphs.items[i];
        bool space = own.characters.items[glyph->cluster] == ' ';
        layout->glyphs.items[count] =
            (PlacedGlyph){(float)x + glyph->x, glyph->y, glyph->glyph,
                          own.faces.items[glyph->cluster], own.offsets.items[glyph->cluster]};
        count += !space;
        x += advance_at(&own, i, x) + gap * space;
    }
    *array_push(&layout->lines) =
        (Line){(uint32_t)layout->glyphs.count, (uint32_t)count, 0, (float)x, align};
    layout->glyphs.count = count;
}

static void align_lines(Layout *layout, const LayoutInput *input) {
    float widest = 0;
    for (size_t i = 0; i < layout->lines.count; i++)
        widest = MAX(widest, layout->lines.items[i].width);
    const Font *font = input->font;
    layout->size =
        (Point){widest, (double)(layout->lines.count - 1) * font->line_step + font->line_height};
    for (size_t i = 0; i < layout->lines.count; i++) {
        Line *line = &layout->lines.items[i];
        float room = (isnan(input->width) ? widest : input->width) - line->width;
        line->left = line->align == ALIGN_RIGHT ? room : line->align == ALIGN_CENTER ? room / 2 : 0;
    }
}

void layout_set(Layout *layout, const LayoutInput *input) {
    Typesetter *setter = input->font->fonts->typesetter;
    setter->input = input;
    array_reserve(&setter->characters, input->size);
    array_reserve(&setter->offsets, input->size);
    layout->glyphs.count = layout->lines.count = 0;
    for (size_t at = 0; at <= input->size; at++) {
        at = decode(setter, at);
        shape(setter);
        size_t first = 0;
        do {
            size_t end = line_end(setter, first);
            add_line(setter, first, end, layout);
            first = end;
        } while (first < setter->glyphs.count);
        at += at + 1 < input->size && memcmp(input->string + at, "\r\n", 2) == 0;
    }
    setter->input = NULL;
    align_lines(layout, input);
}

void layout_free(Layout *layout) {
    array_free(&layout->glyphs);
    array_free(&layout->lines);
}

Point layout_largest_size(const LayoutInput *input) {
    const Font *font = input->font;
    bool one_line = isnan(input->width) && !memchr(input->string, '\n', input->size) &&
                    !memchr(input->string, '\r', input->size);
    int widest = memchr(input->string, '\t', input->size) ? TAB_SPACES : 1;
    return (Point){(double)input->size * widest * font->reach,
                   (one_line ? 0 : (double)input->size) * font->line_step + font->line_height};
}
