// Text against Unicode's conformance files, as Debian's unicode-data has them.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)

#include <stdio.h>

#include "base/nfc.h"
#include "base/random.h"
#include "base/utf8.h"
#include "gfx/text/layout.h"
#include "gfx/text/paragraph.h"
#include "support/check.h"

#define FOLDER "/usr/share/unicode/"

enum { MOST = 200, LINE_BYTES = 8192 };

static Atlas *atlas;
static Fonts *fonts;
static Font *font_of_direction[3];
static Layout layout;
static Text text;
static char line[LINE_BYTES];

typedef struct Sample {
    uint32_t characters[MOST];
    bool marked[MOST]; // has a "÷" before it
    size_t count;
} Sample;

static FILE *open_data(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        skip();
    return file;
}

static bool next_case(FILE *file) {
    while (fgets(line, sizeof line, file))
        if (!strchr("#\n", line[0]))
            return true;
    return false;
}

// Up to a semicolon or a comment. Returns what follows.
static char *read_sample(char *at, Sample *sample) {
    sample->count = 0;
    for (bool marked = false; !strchr(";#", *at);) {
        marked |= strncmp(at, "÷", strlen("÷")) == 0;
        if (!strchr("0123456789ABCDEF", *at)) {
            at++;
            continue;
        }
        sample->marked[sample->count] = marked;
        sample->characters[sample->count++] = (uint32_t)strtoul(at, &at, 16);
        marked = false;
    }
    return at + 1;
}

static const char *encode(const uint32_t *characters, size_t count, Text *into) {
    text_clear(into);
    for (size_t i = 0; i < count; i++) {
        char bytes[UTF8_MAX_BYTES];
        text_append(into, bytes, utf8_encode(characters[i], bytes));
    }
    return text_string(into);
}

// Whether the paragraph has the characters as they are given.
static bool set_paragraph(const Font *font, const Sample *sample) {
    encode(sample->characters, sample->count, &text);
    Paragraph *paragraph = fonts->paragraph;
    paragraph_set(paragraph, font, text.items, text.count, 0);
    return paragraph->characters.count == sample->count &&
           !memcmp(paragraph->characters.items, sample->characters, sample->count * 4);
}

TEST(strings_and_paragraphs_are_normalised) {
    fclose(open_data(FOLDER "NormalizationTest.txt.bz2"));
    // NOLINTNEXTLINE(cert-env33-c)
    FILE *file = popen("bzcat " FOLDER "NormalizationTest.txt.bz2", "r");
    Text expected = {0}, actual = {0};
    int cases = 0;
    while (next_case(file)) {
        Sample columns[5];
        char *at = line;
        for (int i = 0; line[0] != '@' && i < 5; i++)
            at = read_sample(at, &columns[i]);
        for (int i = 0; line[0] != '@' && i < 5; i++, cases++) {
            const Sample *normal = &columns[i < 3 ? 1 : 3];
            encode(normal->characters, normal->count, &expected);
            set_paragraph(font_of_direction[0], &columns[i]);
            const Characters *shown = &fonts->paragraph->characters;
            assert_string_equal(encode(shown->items, shown->count, &actual), expected.items);
            text_clear(&actual);
            text_append_nfc(&actual, text.items, text.count);
            assert_string_equal(actual.items, expected.items);
            assert_true(nfc_equal(text.items, expected.items));
            text_append(&expected, "\u0301", 2);
            assert_false(nfc_equal(text.items, expected.items));
        }
    }
    assert_true(cases > 90000);
    pclose(file);
    array_free(&expected);
    array_free(&actual);
}

TEST(normalising_loses_nothing) {
    static const char *const KEPT[] = {"a\xff\xcc\x81", "\xcc", "\uac00\u11a7", ""};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        text_clear(&text);
        text_append_nfc(&text, KEPT[i], strlen(KEPT[i]));
        assert_string_equal(text_string(&text), KEPT[i]);
    }
    assert_true(nfc_equal("a;K", "a\u037e\u212a"));
    assert_false(nfc_equal("cafe", "cafe\u0301") || nfc_equal("ab", "ac") || nfc_equal("", "a"));
}

TEST(graphemes) {
    FILE *file = open_data(FOLDER "auxiliary/GraphemeBreakTest.txt");
    int in_paragraphs = 0;
    for (Sample sample; next_case(file);) {
        read_sample(line, &sample);
        bool starts[MOST], whole = set_paragraph(font_of_direction[0], &sample);
        unicode_find_graphemes(sample.characters, sample.count, starts);
        for (uint32_t i = 0; i < sample.count; i++)
            if (starts[i] != sample.marked[i] ||
                (whole && paragraph_starts_grapheme(fonts->paragraph, i) != starts[i]))
                fail_msg("%s", line);
        in_paragraphs += whole;
    }
    assert_true(in_paragraphs > 300);
    fclose(file);
}

// The comment of a case describes each character as "[rule] NAME (CLASS) ".
static const char *class_in_comment(size_t index) {
    const char *at = strchr(line, '[');
    for (size_t i = 0; i <= index; i++)
        at = strchr(at + 1, '[');
    while (*at != '(')
        at--;
    return at + 1;
}

// The file tailors rule LB25 as in example 7 of UAX #14, which breaks these pairs outside a number.
// The rule itself keeps them together.
static bool is_number_pair(const Sample *sample, size_t at) {
    static const char *const PAIRS[] = {"CL PO", "CP PO", "CL PR", "CP PR",
                                        "PO OP", "PR OP", "IS NU", "SY NU"};
    size_t before = at - 1;
    while (before && sample->characters[before] == 0x308)
        before--;
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        if (!strncmp(class_in_comment(before), PAIRS[i], 2) &&
            !strncmp(class_in_comment(at), PAIRS[i] + 3, 2))
            return true;
    return false;
}

TEST(line_breaks) {
    FILE *file = open_data(FOLDER "auxiliary/LineBreakTest.txt");
    int in_paragraphs = 0, tailored = 0;
    for (Sample sample; next_case(file);) {
        if (strstr(line, "<reserved-1F02C>")) // libunibreak knows no emoji of the future
            continue;
        read_sample(line, &sample);
        bool breaks[MOST], whole = set_paragraph(font_of_direction[0], &sample);
        unicode_find_line_breaks(sample.characters, sample.count, "", breaks);
        for (uint32_t i = sample.count - 1; i > 0; i--) {
            if (sample.marked[i] && !breaks[i] && is_number_pair(&sample, i))
                tailored++;
            else if (breaks[i] != sample.marked[i] ||
                     (whole && paragraph_may_break_before(fonts->paragraph, i) != breaks[i]))
                fail_msg("at %u: %s", i, line);
        }
        in_paragraphs += whole;
    }
    assert_true(in_paragraphs > 6000 && tailored <= 34);
    fclose(file);
}

TEST(a_break_found_alone_is_that_of_the_whole_paragraph) {
    static const uint32_t POOL[] =
        U"ab1''     -(),.!/$\"«»—\tאב中。ぁ한\u00a0\u00ad\u20dd\u200b\u200d\u200e\u2060\x01"
        U"\U0001f1eb\U0001f1eb\U0001f1f7\U0001f44d\U0001f3fd";
    static const char *const LANGUAGES[] = {"", "fr", "ko", "zh-hans"};
    Font font = *font_of_direction[0];
    for (uint64_t round = 0; round < 8000; round++) {
        Sample sample = {.count = 24};
        for (size_t i = 0; i < sample.count; i++)
            sample.characters[i] = POOL[random_mix(round * MOST + i + 1) % (COUNT_OF(POOL) - 1)];
        snprintf(font.options.language, sizeof font.options.language, "%s", LANGUAGES[round % 4]);
        assert_true(set_paragraph(&font, &sample));
        bool breaks[MOST];
        unicode_find_line_breaks(sample.characters, sample.count, font.options.language, breaks);
        for (uint32_t i = sample.count - 1; i > 0; i--)
            if (paragraph_may_break_before(fonts->paragraph, i) != breaks[i])
                fail_msg("at %u of %s", i, text.items);
    }
}

TEST(marks_on_letters_cluster_as_by_the_full_rules) {
    static const uint32_t POOL[] = U"אבبaक \t\x7f\u05b8\u05b8\u05b8\u094d\u200b\u2061";
    for (uint64_t round = 0; round < 8000; round++) {
        Sample sample = {.count = 5};
        for (size_t i = 0; i < sample.count; i++)
            sample.characters[i] = POOL[random_mix(round * MOST + i + 1) % (COUNT_OF(POOL) - 1)];
        set_paragraph(font_of_direction[0], &sample);
        const Characters *normal = &fonts->paragraph->characters;
        bool starts[MOST];
        unicode_find_graphemes(normal->items, normal->count, starts);
        for (uint32_t i = 0; i < normal->count; i++)
            if (paragraph_starts_grapheme(fonts->paragraph, i) != starts[i])
                fail_msg("at %u of %s", i, text.items);
    }
}

// Each of LIKE has the class of its fellow in POOL, and is no part of a Hebrew or Arabic word.
TEST(hebrew_and_arabic_words_have_the_levels_of_their_classes) {
    static const uint32_t POOL[] =
        U"\u05d0\u05ea\u05be\u0620\u064a\u05b8\u065fa1 ()%,\u0660\U0001f600";
    static const uint32_t LIKE[] =
        U"\u07ca\u07ca\u07ca\u06d5\u06d5\u20dd\u20dda1 ()%,\u0660\U0001f600";
    Bidi *bidi = bidi_create();
    for (uint64_t round = 0; round < 8000; round++) {
        uint32_t characters[2][12];
        uint8_t levels[2][12];
        for (size_t i = 0; i < 12; i++) {
            size_t index = random_mix(round * MOST + i + 1) % (COUNT_OF(POOL) - 1);
            characters[0][i] = POOL[index], characters[1][i] = LIKE[index];
        }
        for (int i = 0; i < 2; i++)
            bidi_resolve(bidi, characters[i], 12, round % 3, levels[i]);
        assert_memory_equal(levels[0], levels[1], 12);
    }
    bidi_destroy(bidi);
}

static bool has_glyph(uint32_t character) {
    return character > ' ' && character != 0x2029 && !unicode_is_invisible(character);
}

// `order` lists the characters from left to right.
static bool has_order(const Sample *sample, Direction direction, char *order) {
    uint32_t offsets[MOST] = {0};
    for (size_t i = 1; i < sample->count; i++)
        offsets[i] = offsets[i - 1] + utf8_encode(sample->characters[i - 1], (char[4]){0});
    encode(sample->characters, sample->count, &text);
    layout_set(&layout, &(LayoutInput){text.items, text.count, font_of_direction[direction], NAN,
                                       ALIGN_START});
    size_t glyph = 0;
    for (char *end;; order = end) {
        size_t index = strtoul(order, &end, 10);
        if (end == order)
            break;
        if (has_glyph(sample->characters[index]) &&
            (glyph == layout.glyphs.count || layout.glyphs.items[glyph++].offset != offsets[index]))
            return false;
    }
    return glyph == layout.glyphs.count;
}

TEST(direction_of_characters) {
    FILE *file = open_data(FOLDER "BidiCharacterTest.txt");
    static const Direction DIRECTIONS[] = {DIRECTION_LTR, DIRECTION_RTL, DIRECTION_AUTO};
    int cases = 0, departures = 0;
    for (Sample sample; next_case(file); cases++) {
        char *rest = read_sample(line, &sample);
        // A mark that joins its letter has no place of its own, so its like that joins none does.
        for (size_t i = 0; i < sample.count; i++)
            if (nfc_composes(sample.characters[i]))
                sample.characters[i] = 0x20dd;
        // ICU departs from UAX #9 where a bracket or isolate is under an override, and where a
        // bracket's mark comes after a zero-width space.
        bool right = has_order(&sample, DIRECTIONS[rest[0] - '0'], strrchr(line, ';') + 1);
        if (!right && !strstr(line, "202D") && !strstr(line, "202E") && !strstr(line, "200B"))
            fail_msg("%s", line);
        departures += !right;
        assert_int_equal(layout.lines.items[0].align, rest[2] == '1' ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    assert_true(cases > 90000 && departures <= 21);
    fclose(file);
}

static uint32_t character_of_class(const char *name) {
    static const char NAMES[] = " L   R   AL  EN  ES  ET  AN  CS  NSM BN  B   S   WS  ON  "
                                "LRE LRO RLE RLO PDF LRI RLI FSI PDI ";
    static const uint32_t CHARACTERS[] = {
        'a',    0x5d0, 0x627,  '1',    '+',    '#',    0x660,  ',',    0x20dd, 0x200b, 0x2029, '\t',
        0x2003, '!',   0x202a, 0x202d, 0x202b, 0x202e, 0x202c, 0x2066, 0x2067, 0x2068, 0x2069};
    char spaced[8] = " ";
    size_t length = strnlen(name, 3);
    memcpy(spaced + 1, name, length);
    spaced[length + 1] = ' ';
    return CHARACTERS[(strstr(NAMES, spaced) - NAMES) / 4];
}

TEST(direction_of_classes) {
    FILE *file = open_data(FOLDER "BidiTest.txt");
    char order[LINE_BYTES] = "", classes[LINE_BYTES];
    int cases = 0;
    while (next_case(file)) {
        if (strncmp(line, "@Reorder:", 9) == 0)
            snprintf(order, sizeof order, "%s", line + 9);
        if (line[0] == '@')
            continue;
        Sample sample;
        sample.count = 0;
        size_t length = strcspn(line, ";");
        memcpy(classes, line, length);
        classes[length] = '\0';
        for (char *name = strtok(classes, " \t"); name; name = strtok(NULL, " \t"))
            sample.characters[sample.count++] = character_of_class(name);
        unsigned long directions = strtoul(line + length + 1, NULL, 16);
        for (Direction direction = DIRECTION_AUTO; direction <= DIRECTION_RTL; direction++) {
            if (directions >> direction & 1 && !has_order(&sample, direction, order))
                fail_msg("direction %d: %s", direction, line);
            cases += directions >> direction & 1;
        }
    }
    assert_true(cases > 700000);
    fclose(file);
}

int main(void) {
    atlas = atlas_create();
    fonts = fonts_create(atlas, NULL);
    for (Direction direction = DIRECTION_AUTO; direction <= DIRECTION_RTL; direction++) {
        FontOptions options = {
            .paths = {""}, .path_count = 1, .line_spacing = 1, .direction = direction};
        font_of_direction[direction] = font_create(fonts, &options, &(Error){0});
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_and_paragraphs_are_normalised),
        cmocka_unit_test(normalising_loses_nothing),
        cmocka_unit_test(graphemes),
        cmocka_unit_test(line_breaks),
        cmocka_unit_test(a_break_found_alone_is_that_of_the_whole_paragraph),
        cmocka_unit_test(marks_on_letters_cluster_as_by_the_full_rules),
        cmocka_unit_test(hebrew_and_arabic_words_have_the_levels_of_their_classes),
        cmocka_unit_test(direction_of_characters),
        cmocka_unit_test(direction_of_classes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(font_of_direction); i++)
        font_release(font_of_direction[i]);
    fonts_destroy(fonts);
    atlas_destroy(atlas);
    return failures;
}
