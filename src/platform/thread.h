// A thread that runs one function in the background.
#pragma once

#include "base/error.h"

typedef struct Thread Thread;

Thread *thread_start(const char *name, int (*run)(void *context), void *context, Error *error);
// Waits for the function to return, and frees the thread.
void thread_join(Thread *thread);
