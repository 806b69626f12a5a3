// What text layout needs to know of characters, from utf8proc and libunibreak.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SOFT_HYPHEN = 0xad,
    IDEOGRAPHIC_SPACE = 0x3000,
    EMOJI_SELECTOR = 0xfe0f, // asks for the character before it in colour
    LANGUAGE_MAX_BYTES = 35,
};

// Joiners, direction marks, variation selectors and the like: Default_Ignorable_Code_Point.
bool unicode_is_invisible(uint32_t character);

// False for the many characters that are a grapheme cluster each when only their like are near.
bool unicode_joins_graphemes(uint32_t character);
// Sets, for each character, whether a grapheme cluster starts with it (UAX #29).
void unicode_find_graphemes(const uint32_t *characters, size_t count, bool *starts);

// Sets, for each character but the first, whether a line may break before it (UAX #14). That
// depends only on the characters up to it. `language` is a tag in lower case, or empty; it decides
// which quotation marks open and close, and keeps Korean words whole.
void unicode_find_line_breaks(const uint32_t *characters, size_t count, const char *language,
                              bool *breaks);
// A letter or digit of a script that has spaces. No line breaks between two of them, and any line
// may at a space between two.
bool unicode_is_word_character(uint32_t character);
// Whether the breaks after a character can be found without those before it, once one more such
// character has been passed.
bool unicode_anchors_line_breaks(uint32_t character);
