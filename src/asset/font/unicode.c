#include "asset/font/unicode.h"

#include <hb.h>

#include "base/memory.h"

typedef struct Range {
    uint32_t first, last;
} Range;

#define IS_IN(character, ranges) is_in(character, ranges, COUNT_OF(ranges))

// `ranges` ascend.
static bool is_in(uint32_t character, const Range *ranges, size_t count) {
    for (size_t i = 0; i < count && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

bool unicode_is_invisible(uint32_t character) {
    static const Range INVISIBLE[] = {
        {0xad, 0xad},     {0x34f, 0x34f},   {0x61c, 0x61c},   {0x200b, 0x200f},   {0x202a, 0x202e},
        {0x2060, 0x206f}, {0xfe00, 0xfe0f}, {0xfeff, 0xfeff}, {0xe0000, 0xe0fff},
    };
    return IS_IN(character, INVISIBLE);
}

// HarfBuzz has no table of these classes, so they follow from the category and the script.
static BidiClass bidi_class(uint32_t character, hb_script_t script) {
    switch (character) {
    case 0x200e: return BIDI_LEFT;
    case 0x200f: return BIDI_RIGHT;
    case 0x61b:
    case 0x61c:
    case 0x61f:
    case 0x640: return BIDI_ARABIC;
    case 0x66b:
    case 0x66c: return BIDI_ARABIC_NUMBER;
    case '+':
    case '-':
    case 0x2212: return BIDI_SIGN;
    case '#':
    case '%':
    case 0xb0:
    case 0xb1:
    case 0x66a: return BIDI_UNIT;
    case ',':
    case '.':
    case '/':
    case ':':
    case 0xa0:
    case 0x60c: return BIDI_SEPARATOR;
    default: break;
    }
    switch (hb_unicode_general_category(hb_unicode_funcs_get_default(), character)) {
    case HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER:
        if (script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_COMMON)
            return character >= 0x660 && character <= 0x669 ? BIDI_ARABIC_NUMBER : BIDI_NUMBER;
        break;
    case HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL: return BIDI_UNIT;
    case HB_UNICODE_GENERAL_CATEGORY_FORMAT:
    case HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK: return BIDI_MARK;
    case HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION: return BIDI_OPENING;
    case HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION: return BIDI_CLOSING;
    default: break;
    }
    if (script == HB_SCRIPT_COMMON)
        return BIDI_NEUTRAL;
    if (script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_THAANA)
        return BIDI_ARABIC;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? BIDI_RIGHT : BIDI_LEFT;
}

CharacterInfo unicode_info(uint32_t character) {
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    bool shared =
        script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
    return (CharacterInfo){shared ? 0 : script, bidi_class(character, script)};
}

uint32_t unicode_mirror(uint32_t character) {
    return hb_unicode_mirroring(hb_unicode_funcs_get_default(), character);
}

// Scripts that are written without spaces and break anywhere. Korean has spaces, and uses them.
static bool is_ideographic(uint32_t character) {
    static const Range IDEOGRAPHIC[] = {
        {0x2e80, 0x312f}, {0x3190, 0x9fff},   {0xf900, 0xfaff},   {0xfe30, 0xfe4f},
        {0xff00, 0xff9f}, {0x1f300, 0x1faff}, {0x20000, 0x3ffff},
    };
    return IS_IN(character, IDEOGRAPHIC);
}

static bool is_among(uint32_t character, const uint_least32_t *characters) {
    while (*characters && *characters != character)
        characters++;
    return *characters;
}

bool unicode_breaks_between(uint32_t before, uint32_t after) {
    if (before == 0x200b || (before >= 0x2000 && before <= 0x200a && before != 0x2007))
        return true;
    if (before == '-' || before == 0x2010 || before == 0x2013 || before == 0x2014)
        return after != before && after >= 'A';
    if (!is_ideographic(before) && !is_ideographic(after))
        return false;
    return !is_among(before, U"([{‘“\u00a0\u2060〈《「『【〔〖（［｛｢") &&
           !is_among(after, U"!),.:;?]}%’”…‥\u00a0\u2060\u3000、。々〉》」』】〕〗〜・ーゝゞヽヾ"
                            U"ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ！％），．：；？］｝｡｣､");
}
