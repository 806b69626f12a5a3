#include "gfx/text/paragraph.h"

#include <string.h>

#include "base/nfc.h"
#include "base/utf8.h"

enum {
    REPLACEMENT = 0xfffd,
    NEXT_LINE = 0x85,
    PARAGRAPH_SEPARATOR = 0x2029,
    INFO_CACHE_SIZE = 4096,
    RUN_MAX_MARKS = 64, // on one letter; HarfBuzz takes quadratic time over them
    BREAKS_AT_ONCE = 2,
    BREAK_CONTEXT_MAX = 64, // characters; only a run of spaces, marks or flags is that long
};

typedef enum CharacterTrait {
    TRAIT_NOT_ASCII = 1 << 0,
    TRAIT_NOT_LATIN_1 = 1 << 1,
    TRAIT_COMBINES = 1 << 2,
    TRAIT_EXCLUDED = 1 << 3, // from normalised text
    TRAIT_JOINS_GRAPHEMES = 1 << 4,
    TRAIT_REORDERS = 1 << 5,
    TRAIT_INVISIBLE = 1 << 6,
    TRAIT_TAB = 1 << 7,
    TRAIT_ENDS_LINE = 1 << 8,
    TRAIT_ENDS_PARAGRAPH = 1 << 9,
    TRAIT_ANCHORS_BREAKS = 1 << 10,
    TRAIT_COMPOSES = 1 << 11,
    TRAIT_WORD = 1 << 12,
} CharacterTrait;

typedef struct CharacterInfo {
    uint32_t key; // the character plus 1
    uint32_t script;
    uint16_t traits;
    uint8_t combining_class;
} CharacterInfo;

typedef struct ParagraphScratch {
    uint32_t traits; // of any character in the paragraph
    Characters shown, respelt, respelt_offsets;
    ARRAY(uint32_t) scripts; // only with TRAIT_NOT_LATIN_1
    ARRAY(bool) graphemes;   // only with TRAIT_JOINS_GRAPHEMES
    ARRAY(bool) breaks;      // only from `breaks_first` to `breaks_end`
    uint32_t breaks_first, breaks_end;
    ShapedGlyphs hyphen;
    Bidi *bidi;
    Map excluded_of_normal; // by pair_key
    CharacterInfo infos[INFO_CACHE_SIZE];
} ParagraphScratch;

Paragraph *paragraph_create(void) {
    Paragraph *paragraph = memory_zeroed(1, sizeof *paragraph);
    paragraph->scratch = memory_zeroed(1, sizeof(ParagraphScratch));
    paragraph->scratch->bidi = bidi_create();
    return paragraph;
}

void paragraph_destroy(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    array_free(&scratch->shown);
    array_free(&scratch->respelt);
    array_free(&scratch->respelt_offsets);
    array_free(&scratch->scripts);
    array_free(&scratch->graphemes);
    array_free(&scratch->breaks);
    array_free(&scratch->hyphen);
    bidi_destroy(scratch->bidi);
    map_free(&scratch->excluded_of_normal);
    free(scratch);
    array_free(&paragraph->characters);
    array_free(&paragraph->offsets);
    array_free(&paragraph->faces);
    array_free(&paragraph->levels);
    array_free(&paragraph->glyphs);
    array_free(&paragraph->shared_levels);
    free(paragraph);
}

static uint16_t find_traits(uint32_t c) {
    bool ends_paragraph = c == '\n' || c == '\r' || c == NEXT_LINE || c == PARAGRAPH_SEPARATOR;
    if (ends_paragraph)
        return TRAIT_ENDS_PARAGRAPH;
    return TRAIT_NOT_ASCII * (c > 0x7f) | TRAIT_NOT_LATIN_1 * (c > 0xff) |
           TRAIT_COMBINES * nfc_combines(c) | TRAIT_EXCLUDED * nfc_excludes(c) |
           TRAIT_JOINS_GRAPHEMES * unicode_joins_graphemes(c) | TRAIT_REORDERS * bidi_reorders(c) |
           TRAIT_INVISIBLE * unicode_is_invisible(c) | TRAIT_TAB * (c == '\t') |
           TRAIT_ENDS_LINE * is_line_separator(c) | TRAIT_COMPOSES * nfc_composes(c) |
           TRAIT_WORD * unicode_is_word_character(c) |
           TRAIT_ANCHORS_BREAKS * unicode_anchors_line_breaks(c);
}

static CharacterInfo find_info(uint32_t c) {
    return (CharacterInfo){c + 1, shaper_script(c), find_traits(c), nfc_combining_class(c)};
}

static inline CharacterInfo info_of(ParagraphScratch *scratch, uint32_t character) {
    CharacterInfo *info = &scratch->infos[character % INFO_CACHE_SIZE];
    if (info->key != character + 1)
        *info = find_info(character);
    return *info;
}

static bool has_trait(const Paragraph *paragraph, size_t at, CharacterTrait trait) {
    return info_of(paragraph->scratch, paragraph->characters.items[at]).traits & trait;
}

// Appends the combining sequence at a byte. Returns where it ends.
static size_t add_normalised(Paragraph *paragraph, const char *string, size_t size, size_t at) {
    NfcSequence sequence;
    size_t end = at + nfc_read_sequence(string + at, size - at, &sequence);
    size_t most = paragraph->characters.count + sequence.count + (size - end);
    array_reserve(&paragraph->characters, most);
    array_reserve(&paragraph->offsets, most);
    for (size_t i = 0; i < sequence.count; i++) {
        paragraph->scratch->traits |= info_of(paragraph->scratch, sequence.characters[i]).traits;
        paragraph->offsets.items[paragraph->characters.count] = (uint32_t)at;
        paragraph->characters.items[paragraph->characters.count++] = sequence.characters[i];
    }
    return end;
}

// Appends characters up to one that ends the paragraph or may need normalising, or a bad byte.
// Returns where that is. This is the quick check of UAX #15.
static size_t add_plain(Paragraph *paragraph, const char *string, size_t size, size_t at) {
    uint32_t *characters = paragraph->characters.items, *offsets = paragraph->offsets.items;
    size_t count = paragraph->characters.count;
    ParagraphScratch *scratch = paragraph->scratch;
    for (int length; at < size; at += length) {
        uint32_t character = (uint8_t)string[at];
        length = 1;
        if ((int8_t)character < ' ') {
            uint32_t decoded = 0;
            length = utf8_decode(string + at, size - at, &decoded);
            CharacterInfo info = info_of(scratch, character = decoded);
            if (!length || info.traits & (TRAIT_ENDS_PARAGRAPH | TRAIT_COMPOSES | TRAIT_EXCLUDED) ||
                (info.combining_class && count &&
                 info_of(scratch, characters[count - 1]).combining_class > info.combining_class))
                break;
            scratch->traits |= info.traits;
        }
        characters[count] = character;
        offsets[count++] = (uint32_t)at;
    }
    paragraph->characters.count = count;
    return at;
}

// Returns where the next paragraph starts.
static size_t decode(Paragraph *paragraph, const char *string, size_t size, size_t at) {
    array_reserve(&paragraph->characters, size - at);
    array_reserve(&paragraph->offsets, size - at);
    paragraph->characters.count = paragraph->scratch->traits = 0;
    for (size_t first = at; (at = add_plain(paragraph, string, size, at)) < size; first = at) {
        uint32_t character = REPLACEMENT;
        int length = utf8_decode(string + at, size - at, &character);
        uint32_t traits = info_of(paragraph->scratch, character).traits;
        if (traits & TRAIT_ENDS_PARAGRAPH)
            return at + length + (character == '\r' && at + 1 < size && string[at + 1] == '\n');
        if (!length) {
            paragraph->scratch->traits |= traits;
            paragraph->offsets.items[paragraph->characters.count] = (uint32_t)at++;
            paragraph->characters.items[paragraph->characters.count++] = REPLACEMENT;
            continue;
        }
        // Back to the start of the combining sequence.
        for (int i = 1; traits & TRAIT_COMBINES && at > first && i < NFC_MAX_SEQUENCE; i++) {
            size_t last = --paragraph->characters.count;
            at = paragraph->offsets.items[last];
            traits = info_of(paragraph->scratch, paragraph->characters.items[last]).traits;
        }
        at = add_normalised(paragraph, string, size, at);
    }
    return size + 1;
}

static void find_shown(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    paragraph->tabs = scratch->traits & TRAIT_TAB;
    paragraph->separators = scratch->traits & TRAIT_ENDS_LINE;
    paragraph->shown = paragraph->characters.items;
    if (!paragraph->tabs && !paragraph->separators)
        return;
    array_resize(&scratch->shown, paragraph->characters.count);
    for (size_t i = 0; i < scratch->shown.count; i++) {
        uint32_t character = paragraph->characters.items[i];
        scratch->shown.items[i] =
            character == '\t' || is_line_separator(character) ? ' ' : character;
    }
    paragraph->shown = scratch->shown.items;
}

// A character that many scripts share takes the script before it, or else the first.
static void find_scripts(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    size_t count = paragraph->characters.count;
    array_resize(&scratch->scripts, count);
    uint32_t script = 0, first_script = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t own = info_of(scratch, paragraph->characters.items[i]).script;
        scratch->scripts.items[i] = script = own ? own : script;
        first_script = first_script ? first_script : script;
    }
    for (size_t i = 0; i < count && !scratch->scripts.items[i]; i++)
        scratch->scripts.items[i] = first_script ? first_script : SCRIPT_LATIN;
}

bool paragraph_starts_grapheme(const Paragraph *paragraph, uint32_t at) {
    const ParagraphScratch *scratch = paragraph->scratch;
    return !(scratch->traits & TRAIT_JOINS_GRAPHEMES) || scratch->graphemes.items[at];
}

static void find_levels(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    Direction direction = paragraph->font->options.direction;
    paragraph->reordered = scratch->traits & TRAIT_REORDERS || direction == DIRECTION_RTL;
    paragraph->right_to_left = false;
    if (!paragraph->reordered)
        return;
    size_t count = paragraph->characters.count;
    array_resize(&paragraph->levels, count);
    uint8_t *levels = paragraph->levels.items;
    paragraph->right_to_left =
        bidi_resolve(scratch->bidi, paragraph->characters.items, count, direction, levels);
    // Marks and joiners are shaped with what they follow. UAX #9 leaves open where a joiner goes,
    // and ICU parts a mark from a closing bracket.
    for (uint32_t i = 1; scratch->traits & TRAIT_JOINS_GRAPHEMES && i < count; i++)
        if (!paragraph_starts_grapheme(paragraph, i) &&
            has_trait(paragraph, i, TRAIT_JOINS_GRAPHEMES))
            levels[i] = levels[i - 1];
}

static bool face_has(const Font *font, int face, uint32_t character) {
    return font->shapers[face] ? shaper_find(font->shapers[face], character)
                               : bitmap_font_find(font->faces[face]->bitmap, character);
}

// The first face that has a character, or -1.
static int face_of_character(const Font *font, uint32_t character) {
    for (int face = 0; face < font->face_count; face++)
        if (face_has(font, face, character))
            return face;
    return -1;
}

// The first face that has all of a grapheme cluster, or -1.
static int face_of_grapheme(const Paragraph *paragraph, size_t first, size_t end) {
    const Font *font = paragraph->font;
    bool wants_color = false;
    for (size_t i = first; i < end; i++)
        wants_color |= paragraph->shown[i] == EMOJI_SELECTOR;
    int found = -1;
    for (int face = 0; face < font->face_count; face++) {
        size_t i = first;
        while (i < end && (has_trait(paragraph, i, TRAIT_INVISIBLE) ||
                           face_has(font, face, paragraph->shown[i])))
            i++;
        if (i == end && (!wants_color || font->faces[face]->colored))
            return face;
        found = i == end && found < 0 ? face : found;
    }
    return found;
}

// A cluster that no face has whole is shared among them. What is invisible ends no run.
static void choose_faces(Paragraph *paragraph) {
    uint32_t count = (uint32_t)paragraph->characters.count;
    array_resize(&paragraph->faces, count);
    memset(paragraph->faces.items, 0, count);
    if (paragraph->font->face_count == 1)
        return;
    bool any_invisible = paragraph->scratch->traits & TRAIT_INVISIBLE;
    int face = 0;
    for (uint32_t at = 0, end; at < count;) {
        for (end = at + 1; end < count && !paragraph_starts_grapheme(paragraph, end);)
            end++;
        int whole = end - at > 1 ? face_of_grapheme(paragraph, at, end) : -1;
        for (; at < end; at++) {
            if (whole >= 0)
                face = whole;
            else if (!any_invisible || !has_trait(paragraph, at, TRAIT_INVISIBLE))
                face = face_of_character(paragraph->font, paragraph->shown[at]);
            paragraph->faces.items[at] = (uint8_t)MAX(face, 0);
        }
    }
}

// A bitmap font knows no scripts, and may kern across them.
static uint32_t run_end(const Paragraph *paragraph, uint32_t first) {
    const Font *font = paragraph->font;
    const uint8_t *faces = paragraph->faces.items, *levels = paragraph->levels.items;
    const uint32_t *scripts = paragraph->scratch->scripts.items;
    uint32_t count = (uint32_t)paragraph->characters.count, end = first + 1;
    bool by_script = paragraph->scratch->traits & TRAIT_NOT_LATIN_1 && font->shapers[faces[first]];
    if (!by_script && !paragraph->reordered && font->face_count == 1)
        return count;
    bool reordered = paragraph->reordered;
    for (int marks = 0; end < count && marks < RUN_MAX_MARKS; end++) {
        if (faces[end] != faces[first] || (reordered && levels[end] != levels[first]) ||
            (by_script && scripts[end] != scripts[first]))
            break;
        marks = paragraph_starts_grapheme(paragraph, end) ? 0 : marks + 1;
    }
    return end;
}

static void shape_run(const Font *font, int face, TextRun *run, ShapedGlyphs *glyphs) {
    run->scale = font->scales[face];
    if (font->shapers[face])
        shaper_shape(font->shapers[face], run, glyphs);
    else
        bitmap_font_shape(font->faces[face]->bitmap, run, glyphs);
}

static void shape(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    size_t count = paragraph->characters.count;
    bool latin = !(scratch->traits & TRAIT_NOT_LATIN_1);
    if (!latin)
        find_scripts(paragraph);
    if (scratch->traits & TRAIT_JOINS_GRAPHEMES) {
        array_resize(&scratch->graphemes, count);
        unicode_find_graphemes(paragraph->characters.items, count, scratch->graphemes.items);
    }
    find_shown(paragraph);
    find_levels(paragraph);
    choose_faces(paragraph);
    paragraph->glyphs.count = 0;
    for (TextRun run = {.characters = paragraph->shown}; run.first < count; run.first = run.end) {
        run.end = run_end(paragraph, run.first);
        run.script = latin ? SCRIPT_LATIN : scratch->scripts.items[run.first];
        run.right_to_left = paragraph->reordered && paragraph->levels.items[run.first] % 2;
        shape_run(paragraph->font, paragraph->faces.items[run.first], &run, &paragraph->glyphs);
    }
}

static bool lacks_glyphs(const Paragraph *paragraph) {
    int lacking = 0;
    for (size_t i = 0; i < paragraph->glyphs.count; i++)
        lacking |= paragraph->glyphs.items[i].glyph == MISSING_GLYPH;
    return lacking;
}

static uint64_t pair_key(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

// A character of the font that normalising turns into two, or with a `first` of 0 into one; or 0.
static uint32_t find_excluded(Paragraph *paragraph, uint32_t first, uint32_t second) {
    Map *map = &paragraph->scratch->excluded_of_normal;
    for (uint32_t character = map->count ? UINT16_MAX : 0; character < UINT16_MAX; character++) {
        uint32_t parts[NFC_MAX_DECOMPOSITION];
        size_t count = nfc_decompose(character, parts);
        if (count > 2 || parts[0] == character || !nfc_excludes(character))
            continue;
        char bytes[UTF8_MAX_BYTES];
        NfcSequence normal;
        nfc_read_sequence(bytes, utf8_encode(character, bytes), &normal);
        const uint32_t *last = &normal.characters[normal.count - 1];
        map_set(map, pair_key(normal.count > 1 ? last[-1] : 0, *last), character);
    }
    uint32_t excluded = map_get(map, pair_key(first, second));
    return excluded && face_of_character(paragraph->font, excluded) >= 0 ? excluded : 0;
}

// Sets `parts` to an equivalent of a character that the font has, and returns their count; or 0.
static size_t find_equivalent(Paragraph *paragraph, uint32_t character, uint32_t *parts) {
    if ((parts[0] = find_excluded(paragraph, 0, character)))
        return 1;
    size_t count = nfc_decompose(character, parts);
    for (size_t i = 0; i < count; i++)
        if (face_of_character(paragraph->font, parts[i]) < 0)
            return 0;
    return count;
}

// A font may have a character only in a spelling that is not the normal one: the ohm sign but no
// omega, or an accent but no accented letter. Returns whether any character was replaced.
static bool respell_for_font(Paragraph *paragraph) {
    ParagraphScratch *scratch = paragraph->scratch;
    Characters *respelt = &scratch->respelt, *offsets = &scratch->respelt_offsets;
    respelt->count = offsets->count = 0;
    bool changed = false;
    for (size_t at = 0; at < paragraph->characters.count; at++) {
        uint32_t character = paragraph->characters.items[at], parts[NFC_MAX_DECOMPOSITION];
        bool lacking = character > 0x7f && face_of_character(paragraph->font, character) < 0;
        uint32_t pair =
            lacking && at ? find_excluded(paragraph, *array_last(respelt), character) : 0;
        size_t count = lacking && !pair ? find_equivalent(paragraph, character, parts) : 0;
        changed |= pair || count;
        if (pair)
            *array_last(respelt) = pair;
        for (size_t i = 0; !pair && i < MAX(count, 1); i++) {
            *array_push(respelt) = count ? parts[i] : character;
            *array_push(offsets) = paragraph->offsets.items[at];
            scratch->traits |= info_of(scratch, *array_last(respelt)).traits;
        }
    }
    array_resize(&paragraph->characters, respelt->count);
    array_reserve(&paragraph->offsets, respelt->count);
    memcpy(paragraph->characters.items, respelt->items, respelt->count * sizeof(uint32_t));
    memcpy(paragraph->offsets.items, offsets->items, respelt->count * sizeof(uint32_t));
    return changed;
}

size_t paragraph_set(Paragraph *paragraph, const Font *font, const char *string, size_t size,
                     size_t at) {
    paragraph->font = font;
    paragraph->scratch->breaks_end = 0;
    size_t next = decode(paragraph, string, size, at);
    shape(paragraph);
    if (paragraph->scratch->traits & TRAIT_NOT_ASCII && lacks_glyphs(paragraph) &&
        respell_for_font(paragraph))
        shape(paragraph);
    return next;
}

// Finding a break costs more than shaping a character does, so only those asked about are found.
bool paragraph_may_break_before(Paragraph *paragraph, uint32_t at) {
    const uint32_t *characters = paragraph->characters.items;
    bool after_space = characters[at - 1] == ' ' && at > 1;
    bool after_clause = after_space && (characters[at - 2] == ',' || characters[at - 2] == '.');
    if (has_trait(paragraph, at, TRAIT_WORD) &&
        (after_clause || has_trait(paragraph, at - 1 - after_space, TRAIT_WORD)))
        return after_space;

    ParagraphScratch *scratch = paragraph->scratch;
    if (at < scratch->breaks_first || at >= scratch->breaks_end) {
        uint32_t first = at - MIN(at, BREAKS_AT_ONCE) + 1, from = first;
        for (int anchors = 0; anchors < 2 && from > 0 && first - from < BREAK_CONTEXT_MAX;)
            anchors += has_trait(paragraph, --from, TRAIT_ANCHORS_BREAKS);
        while (from > 0 && first - from < 2 * BREAK_CONTEXT_MAX &&
               !paragraph_starts_grapheme(paragraph, from))
            from--;
        array_reserve(&scratch->breaks, paragraph->characters.count);
        unicode_find_line_breaks(characters + from, at + 1 - from,
                                 paragraph->font->options.language, scratch->breaks.items + from);
        scratch->breaks_first = first;
        scratch->breaks_end = at + 1;
    }
    return scratch->breaks.items[at];
}

ShapedGlyph paragraph_hyphen(Paragraph *paragraph, uint32_t at) {
    ShapedGlyphs *glyphs = &paragraph->scratch->hyphen;
    TextRun run = {(uint32_t[]){'-'}, .end = 1, .script = SCRIPT_LATIN};
    glyphs->count = 0;
    shape_run(paragraph->font, paragraph->faces.items[at], &run, glyphs);
    ShapedGlyph hyphen = glyphs->count ? glyphs->items[0] : (ShapedGlyph){0};
    hyphen.cluster = at;
    return hyphen;
}
