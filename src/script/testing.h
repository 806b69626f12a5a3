// Runs one scene test inside a started game.
#pragma once

#include "script/script.h"

// What a test can do to its game.
typedef struct TestDriver {
    void *context;
    // Told of each test in the file, in order.
    void (*declare)(void *context, const char *name, const char *place);
    bool (*step)(void *context, Error *error);
    // Reads the objects, and runs a frame's draw callbacks and then moth.quitting.
    bool (*finish)(void *context, Error *error);
    // Brings the counts in Stats up to date, without drawing pixels.
    bool (*count)(void *context, Error *error);
    // The driver's own, until the next call.
    const Pixels *(*picture)(void *context, double between, Error *error);
    // A picture that differs from its golden fails the test when it ends, not at once.
    bool (*snapshot)(void *context, const char *name, const char *place, const Pixels *picture,
                     Error *error);
    // `arguments` is NULL to keep the old ones.
    bool (*restart)(void *context, const Strings *arguments, Error *error);
    bool (*replay)(void *context, const char *path, bool checked, Error *error);
    // Starts the game afresh and, when goldens are being updated, records it. NULL ends that.
    bool (*record)(void *context, const char *path, Error *error);
} TestDriver;

// Lets a game go on that has called moth.quit.
void script_cancel_quit(Script *script);

// Loads the file, and runs the test with this number, counting from 1. Number 0 runs none.
bool script_run_test(Script *script, const TestDriver *driver, const char *path, int number,
                     Error *error);
