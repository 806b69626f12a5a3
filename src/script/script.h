// Runs a game's Lua. After a failure the message holds the file, the line, the cause and the
// game's own stack.
#pragma once

#include "asset/config.h"
#include "base/jobs.h"
#include "input/input.h"
#include "input/replay.h"
#include "platform/window.h"
#include "render/target.h"
#include "script/profile.h"

typedef struct Script Script;

// Starts each entry of that stack.
#define CALL_PREFIX "\n  at "

// What `moth.stats()` and `--stats` report.
typedef struct Stats {
    const char *backend, *device;
    int64_t frames, ticks, sprites, draw_calls;
    double script_ms, queue_ms, render_ms, frame_ms;
} Stats;

// All that is pointed to outlives the script.
typedef struct ScriptSetup {
    const Config *config;
    Input *input;
    RenderTargets *targets;
    Window *window;  // NULL when headless
    bool repeatable; // the same Opening and input give the same ticks
    bool trusted;    // the game is not confined

    void *context;
    Stats (*stats)(void *context, bool drawing);
    // NULL when the text that the game last saw or set still stands.
    const char *(*clipboard)(void *context);
    Profile *profile; // or NULL
    JobSystem jobs;
    bool watching; // script_reload may be called
} ScriptSetup;

Script *script_create(const ScriptSetup *setup);
void script_destroy(Script *script);

// Runs main.lua and moth.load. A second call starts the game afresh.
bool script_start(Script *script, const Opening *opening, Error *error);
// In place of script_start, for script_compile: loads Moth's own Lua, and none of the game's.
bool script_prepare(Script *script, const Opening *opening, Error *error);
// Compiles a file as `require` would, without running it.
bool script_compile(Script *script, const char *path, Error *error);
// A tick is these two: the game's callbacks, then the reading of its objects.
bool script_update(Script *script, Error *error);
bool script_read(Script *script, Error *error);
// Adds the time spent in the game's draw callbacks to `callback_seconds`, unless that is NULL.
bool script_draw(Script *script, Queue *queue, Size frame, double between, double *callback_seconds,
                 Error *error);
// Reloads files that have changed, between ticks, in a game that is watched.
bool script_reload(Script *script, const Strings *paths, Error *error);
// Ends the game's sound for good. It does not touch the Lua state.
void script_silence(Script *script);
// Calls moth.quitting, which is kept from the window, since the display may be gone.
bool script_finish(Script *script, Error *error);

// Whether the game has called moth.quit, and with which status.
bool script_wants_quit(const Script *script, int *status);
// Of the newest tick, as a replay of that version checks it.
uint64_t script_hash(const Script *script, int replay_version);

// For the overlay and the profile, of the newest start.
typedef struct ScriptState {
    struct Scene *scene;
    const struct Collision *collision;
    const struct Images *images;
    size_t object_count, memory_bytes;
} ScriptState;

ScriptState script_state(const Script *script);
// Such as "LuaJIT 2.1.0".
const char *script_lua_version(void);
