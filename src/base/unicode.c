#include "base/unicode.h"

#include <linebreak.h>
#include <linebreakdef.h>
#include <string.h>
#include <utf8proc.h>

static const utf8proc_property_t *about(uint32_t character) {
    return utf8proc_get_property((int32_t)character);
}

bool unicode_is_invisible(uint32_t character) {
    return about(character)->ignorable;
}

static bool is_hangul_syllable(uint32_t character) {
    unsigned class = about(character)->boundclass;
    return class == UTF8PROC_BOUNDCLASS_LV || class == UTF8PROC_BOUNDCLASS_LVT;
}

bool unicode_joins_graphemes(uint32_t character) {
    unsigned class = about(character)->boundclass;
    return class != UTF8PROC_BOUNDCLASS_OTHER && class != UTF8PROC_BOUNDCLASS_CONTROL &&
           class != UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC && !is_hangul_syllable(character);
}

void unicode_find_graphemes(const uint32_t *characters, size_t count, bool *starts) {
    int32_t state = 0;
    for (size_t i = 0; i < count; i++)
        starts[i] = i == 0 || utf8proc_grapheme_break_stateful((int32_t)characters[i - 1],
                                                               (int32_t)characters[i], &state);
}

void unicode_find_line_breaks(const uint32_t *characters, size_t count, const char *language,
                              bool *breaks) {
    // libunibreak reads two letters. Only if strict does it keep small kana off a line's start.
    size_t letters = strcspn(language, "-");
    char rules[] = "xx-strict";
    if (letters == 2)
        memcpy(rules, language, letters);
    bool korean = rules[0] == 'k' && rules[1] == 'o';
    struct LineBreakContext context;
    for (size_t i = 0; i < count; i++) {
        uint32_t character = korean && is_hangul_syllable(characters[i]) ? 'a' : characters[i];
        if (i == 0)
            lb_init_break_context(&context, character, rules);
        else
            breaks[i] = lb_process_next_char(&context, character) != LINEBREAK_NOBREAK;
    }
}

bool unicode_is_word_character(uint32_t character) {
    enum LineBreakClass class = lb_get_char_class(&(struct LineBreakContext){0}, character);
    return class == LBP_AL || class == LBP_HL || class == LBP_NU;
}

bool unicode_anchors_line_breaks(uint32_t character) {
    unsigned class = about(character)->boundclass;
    int category = about(character)->category;
    return character != ' ' && class != UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR &&
           category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
           (category < UTF8PROC_CATEGORY_MN || category > UTF8PROC_CATEGORY_ME);
}
