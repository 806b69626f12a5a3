#include "gfx/text/bidi.h"

#include <string.h>

#include "asset/font/unicode.h"

enum { MAX_OPEN_BRACKETS = 63 };

static bool is_strong(BidiClass class) {
    return class <= BIDI_ARABIC;
}

// Rules W1 to W3.
static void resolve_marks(uint8_t *classes, size_t count, BidiClass base) {
    BidiClass strong = base;
    for (size_t i = 0; i < count; i++) {
        if (classes[i] == BIDI_MARK)
            classes[i] = i == 0 ? base : classes[i - 1] < BIDI_MARK ? classes[i - 1] : BIDI_NEUTRAL;
        else if (is_strong(classes[i]))
            strong = classes[i];
        if (classes[i] == BIDI_NUMBER && strong == BIDI_ARABIC)
            classes[i] = BIDI_ARABIC_NUMBER;
        else if (classes[i] == BIDI_ARABIC)
            classes[i] = BIDI_RIGHT;
    }
}

// Rules W4 to W7.
static void resolve_numbers(uint8_t *classes, size_t count, BidiClass base) {
    for (size_t i = 1; i + 1 < count; i++) {
        BidiClass around = classes[i - 1] == classes[i + 1] ? classes[i - 1] : BIDI_NEUTRAL;
        if ((around == BIDI_NUMBER && classes[i] == BIDI_SIGN) ||
            ((around == BIDI_NUMBER || around == BIDI_ARABIC_NUMBER) &&
             classes[i] == BIDI_SEPARATOR))
            classes[i] = around;
    }
    for (size_t i = 1; i < count; i++)
        if (classes[i] == BIDI_UNIT && classes[i - 1] == BIDI_NUMBER)
            classes[i] = BIDI_NUMBER;
    for (size_t i = count; i-- > 1;)
        if (classes[i - 1] == BIDI_UNIT && classes[i] == BIDI_NUMBER)
            classes[i - 1] = BIDI_NUMBER;
    BidiClass strong = base;
    for (size_t i = 0; i < count; i++) {
        if (is_strong(classes[i]))
            strong = classes[i];
        else if (classes[i] == BIDI_NUMBER && strong == BIDI_LEFT)
            classes[i] = BIDI_LEFT;
    }
}

// To neutrals, a number counts as right-to-left.
static BidiClass direction_of(BidiClass class) {
    return class == BIDI_LEFT ? BIDI_LEFT : class <= BIDI_ARABIC_NUMBER ? BIDI_RIGHT : BIDI_NEUTRAL;
}

// Rule N0, in one pass: a pair goes by the text around it, and not by other pairs.
static void resolve_brackets(const uint32_t *characters, uint8_t *classes, size_t count,
                             BidiClass base) {
    struct {
        size_t at;
        BidiClass before;
    } open[MAX_OPEN_BRACKETS];
    size_t depth = 0, last_with = 0, last_against = 0;
    BidiClass latest = base;
    for (size_t i = 0; i < count; i++) {
        if (direction_of(classes[i]) != BIDI_NEUTRAL) {
            latest = direction_of(classes[i]);
            *(latest == base ? &last_with : &last_against) = i;
        } else if (classes[i] == BIDI_OPENING && depth < MAX_OPEN_BRACKETS) {
            open[depth].at = i;
            open[depth++].before = latest;
        } else if (classes[i] == BIDI_CLOSING) {
            size_t match = depth;
            while (match && characters[open[match - 1].at] != unicode_mirror(characters[i]))
                match--;
            if (!match)
                continue;
            size_t at = open[depth = match - 1].at;
            if (last_with > at || last_against > at)
                latest = classes[at] = classes[i] = last_with > at ? base : open[depth].before;
        }
    }
}

// Rules N1 and N2.
static void resolve_neutrals(uint8_t *classes, size_t count, BidiClass base) {
    BidiClass before = base;
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && direction_of(classes[end]) == BIDI_NEUTRAL;)
            end++;
        BidiClass after = end < count ? direction_of(classes[end]) : base;
        memset(classes + first, (int)(before == after ? after : base), end - first);
        before = after;
    }
}

int bidi_resolve(const uint32_t *characters, uint8_t *classes, size_t count) {
    size_t first = 0;
    while (first < count && !is_strong(classes[first]))
        first++;
    int level = first < count && classes[first] != BIDI_LEFT;
    BidiClass base = level ? BIDI_RIGHT : BIDI_LEFT;
    resolve_marks(classes, count, base);
    resolve_numbers(classes, count, base);
    resolve_brackets(characters, classes, count, base);
    resolve_neutrals(classes, count, base);
    for (size_t i = 0; i < count; i++)
        classes[i] = classes[i] == BIDI_RIGHT ? 1 : classes[i] == BIDI_LEFT ? 2 * level : 2;
    return level;
}
