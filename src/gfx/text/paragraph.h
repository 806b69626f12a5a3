// Turns one paragraph of a string into glyphs, in the order in which they are read. It is decoded
// and normalised, cut into runs of one face, script and direction, and shaped.
#pragma once

#include "gfx/text/font.h"

typedef ARRAY(uint32_t) Characters;

typedef struct CharacterInfo {
    uint32_t key; // the character plus 1
    uint32_t script;
    uint16_t traits; // CharacterTrait
    uint8_t combining_class;
} CharacterInfo;

// Keeps its memory from one paragraph to the next. The first arrays go by character.
typedef struct Paragraph {
    const Font *font;
    Characters characters;
    const uint32_t *shown;   // the same, with a space for each tab and line separator
    ARRAY(uint32_t) offsets; // in the string
    ARRAY(uint8_t) faces;
    ARRAY(uint8_t) levels; // see bidi.h; only if `reordered`
    ShapedGlyphs glyphs;
    ARRAY(uint8_t) shared_levels;    // by glyph, for whoever reorders them
    bool tabs, separators, clusters; // it has any; the last, of several characters
    bool reordered, right_to_left;

    uint32_t traits; // of any of its characters
    Characters with_spaces, scratch;
    ARRAY(uint32_t) scripts; // only if it is not all Latin-1
    ARRAY(bool) graphemes;   // only if `clusters`
    ARRAY(bool) breaks;      // only from `breaks_first` to `breaks_end`
    uint32_t breaks_first, breaks_end;
    ShapedGlyphs hyphen;
    Bidi *bidi;
    Map excluded_of_normal;    // by pair_key
    CharacterInfo infos[4096]; // a cache
} Paragraph;

Paragraph *paragraph_create(void);
void paragraph_destroy(Paragraph *paragraph);

// Takes the paragraph that starts at the byte `at`. Returns where the next one starts, which is
// past `size` after the last.
size_t paragraph_set(Paragraph *paragraph, const Font *font, const char *string, size_t size,
                     size_t at);

// `at` is the index of a character in all of these.
static inline bool paragraph_starts_grapheme(const Paragraph *paragraph, uint32_t at) {
    return !paragraph->clusters || paragraph->graphemes.items[at];
}
// Not for the first character. Quickest when asked of one character after another, backward.
bool paragraph_may_break_before(Paragraph *paragraph, uint32_t at);
// What a soft hyphen shows when a line ends with it.
ShapedGlyph paragraph_hyphen(Paragraph *paragraph, uint32_t at);

// Ends a line, and not its paragraph.
static inline bool is_line_separator(uint32_t character) {
    return character == '\v' || character == '\f' || character == 0x2028;
}
