// What text layout needs to know of a character.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The classes of Unicode's bidirectional algorithm that ordinary text has.
typedef enum BidiClass {
    BIDI_LEFT,
    BIDI_RIGHT,
    BIDI_ARABIC,
    BIDI_NUMBER,
    BIDI_ARABIC_NUMBER,
    BIDI_SIGN,      // + and -
    BIDI_UNIT,      // %, $ and the like
    BIDI_SEPARATOR, // within a number
    BIDI_MARK,      // goes with the character before it
    BIDI_OPENING,
    BIDI_CLOSING,
    BIDI_NEUTRAL,
} BidiClass;

enum { SCRIPT_LATIN = 'L' << 24 | 'a' << 16 | 't' << 8 | 'n' };

typedef struct CharacterInfo {
    uint32_t script; // its ISO 15924 tag; 0 for a character that many scripts use
    BidiClass bidi;
} CharacterInfo;

CharacterInfo unicode_info(uint32_t character);
// How it looks in right-to-left text: ")" for "(", and itself for most.
uint32_t unicode_mirror(uint32_t character);
// Joiners, direction marks, variation selectors and the like.
bool unicode_is_invisible(uint32_t character);
// Whether a line may break between two characters, neither of which is a space.
bool unicode_breaks_between(uint32_t before, uint32_t after);
