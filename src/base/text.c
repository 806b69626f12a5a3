#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_append(Text *text, const void *bytes, size_t size) {
    array_reserve(text, text->count + size + 1);
    memcpy(text->items + text->count, bytes, size);
    text->count += size;
    text->items[text->count] = '\0';
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    array_reserve(text, text->count + size + 1);
    va_start(arguments, format);
    vsnprintf(text->items + text->count, size + 1, format, arguments);
    va_end(arguments);
    text->count += size;
}

void text_clear(Text *text) {
    text->count = 0;
    text_append(text, "", 0);
}

const char *string_skip_bom(const char *string) {
    return strncmp(string, "\xEF\xBB\xBF", 3) == 0 ? string + 3 : string;
}

bool string_ends_with(const char *string, const char *ending) {
    size_t length = strlen(string), ending_length = strlen(ending);
    return length >= ending_length && strcmp(string + length - ending_length, ending) == 0;
}
