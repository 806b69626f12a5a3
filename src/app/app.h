// `moth run`, as a step function: the game is loading, playing, stopped by an error, or quitting.
// No step waits, so the loop around them is the caller's.
#pragma once

#include "app/options.h"
#include "app/overlay.h"

typedef struct App App;

// The game's files are open, unless `fault` says why they are not. `options` outlives the app.
// `create_overlay` may give NULL.
App *app_create(const Options *options, const Error *fault, Overlay *(*create_overlay)(Game *));
// False once the app has ended. Otherwise the next step is due at `*due_seconds` of clock_seconds.
bool app_step(App *app, double *due_seconds);
// Reports what is left to report, and gives the exit status.
int app_destroy(App *app);
