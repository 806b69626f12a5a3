#include "base/halt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct HaltHook {
    HaltStep *run;
    void *context;
} HaltHook;

static _Thread_local HaltHook locator;
static HaltHook outlet;

void halt_set_locator(HaltStep *locate, void *context) {
    locator = (HaltHook){locate, context};
}

void halt_set_outlet(HaltStep *deliver, void *context) {
    outlet = (HaltHook){deliver, context};
}

void halt(const char *format, ...) {
    Error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    if (locator.run)
        locator.run(locator.context, &error);
    fflush(stdout);
    if (outlet.run)
        outlet.run(outlet.context, &error);
    else
        report("%s", error.message);
    _Exit(1);
}
