#include "base/halt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Step {
    HaltStep *run;
    void *context;
} Step;

static _Thread_local Step locator;
static Step outlet;

void halt_set_locator(HaltStep *locate, void *context) {
    locator = (Step){locate, context};
}

void halt_set_outlet(HaltStep *deliver, void *context) {
    outlet = (Step){deliver, context};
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
