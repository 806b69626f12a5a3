#include "base/error.h"

bool error_set(Error *error, const char *format, ...) {
    FORMAT_ARGUMENTS(error->message, format);
    return false;
}

bool error_prefix(Error *error, const char *format, ...) {
    Error cause = *error, context;
    FORMAT_ARGUMENTS(context.message, format);
    return error_set(error, "%s: %s", context.message, cause.message);
}

void report(const char *format, ...) {
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("moth: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
