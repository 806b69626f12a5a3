// These functions of ICU need none of its data library.
#include "base/bidi.h"

#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include "base/memory.h"

struct Bidi {
    UBiDi *icu;
    ARRAY(UChar) utf16;
};

Bidi *bidi_create(void) {
    Bidi *bidi = memory_zeroed(1, sizeof *bidi);
    bidi->icu = ubidi_open();
    if (!bidi->icu)
        memory_exhausted();
    return bidi;
}

void bidi_destroy(Bidi *bidi) {
    ubidi_close(bidi->icu);
    array_free(&bidi->utf16);
    free(bidi);
}

int bidi_resolve(Bidi *bidi, const uint32_t *characters, size_t count, Direction direction,
                 uint8_t *levels) {
    if (count == 0)
        return direction == DIRECTION_RTL;
    array_reserve(&bidi->utf16, 2 * count);
    int32_t length = 0;
    for (size_t i = 0; i < count; i++)
        U16_APPEND_UNSAFE(bidi->utf16.items, length, characters[i]);
    UErrorCode status = U_ZERO_ERROR;
    UBiDiLevel level = direction == DIRECTION_AUTO ? UBIDI_DEFAULT_LTR : direction == DIRECTION_RTL;
    ubidi_setPara(bidi->icu, bidi->utf16.items, length, level, NULL, &status);
    const UBiDiLevel *found = ubidi_getLevels(bidi->icu, &status);
    if (U_FAILURE(status))
        memory_exhausted();
    for (size_t i = 0; i < count; found += U16_LENGTH(characters[i]), i++)
        levels[i] = *found;
    return ubidi_getParaLevel(bidi->icu);
}

static bool has_class_among(uint32_t character, uint32_t classes) {
    return U_MASK(u_charDirection((UChar32)character)) & classes;
}

bool bidi_reorders(uint32_t character) {
    return has_class_among(character,
                           U_MASK(U_RIGHT_TO_LEFT) | U_MASK(U_RIGHT_TO_LEFT_ARABIC) |
                               U_MASK(U_ARABIC_NUMBER) | U_MASK(U_RIGHT_TO_LEFT_EMBEDDING) |
                               U_MASK(U_RIGHT_TO_LEFT_OVERRIDE) | U_MASK(U_RIGHT_TO_LEFT_ISOLATE));
}

bool bidi_is_whitespace(uint32_t character) {
    return has_class_among(character, U_MASK(U_WHITE_SPACE_NEUTRAL));
}

uint32_t bidi_mirror(uint32_t character) {
    return (uint32_t)u_charMirror((UChar32)character);
}
