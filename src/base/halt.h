// Ends the process from a place where no error can be returned, such as an allocator.
#pragma once

#include "base/error.h"

// Reports the message, and exits with status 1 without cleaning up.
_Noreturn void halt(const char *format, ...) PRINTF_LIKE(1);

typedef void HaltStep(void *context, Error *error);
// Adds to the message of a halt on this thread where the game was. NULL for none.
void halt_set_locator(HaltStep *locate, void *context);
// Takes the message in place of stderr. It may exit with a status of its own.
void halt_set_outlet(HaltStep *deliver, void *context);
