#include "base/halt.h"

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
    FORMAT_ARGUMENTS(error.message, format);
    if (locator.run)
        locator.run(locator.context, &error);
    fflush(stdout);
    if (outlet.run)
        outlet.run(outlet.context, &error);
    else
        report("%s", error.message);
    _Exit(1);
}
