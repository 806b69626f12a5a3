#include "platform/thread.h"

#include <SDL.h>

Thread *thread_start(const char *name, int (*run)(void *context), void *context, Error *error) {
    SDL_Thread *thread = SDL_CreateThread(run, name, context);
    if (!thread)
        error_set(error, "cannot start a thread: %s", SDL_GetError());
    return (Thread *)thread;
}

void thread_join(Thread *thread) {
    SDL_WaitThread((SDL_Thread *)thread, NULL);
}
