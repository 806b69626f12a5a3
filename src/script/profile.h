// Writes where a run's time goes, in the JSON trace event format that Perfetto opens. Times are
// nanoseconds since the profile began.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "schema/script.h"

typedef struct Profile Profile;

typedef struct TimeSpan {
    ProfileLane lane;
    const char *category, *name;
    int64_t start_ns, end_ns;
    const char *key; // of `value`, or NULL
    int64_t value;
} TimeSpan;

// `path` outlives it.
Profile *profile_create(const char *path, const char *title, Error *error);
// Fails if anything so far could not be written.
bool profile_flush(Profile *profile, Error *error);
// The same, unless profile_flush has already said so.
bool profile_close(Profile *profile, Error *error);

void profile_add(Profile *profile, const TimeSpan *span);
void profile_count(Profile *profile, const char *name, const char *unit, int64_t value);

// These two take NULL, and then do nothing.
int64_t profile_now_ns(const Profile *profile);
// Adds one of Moth's own steps, from a time of clock_seconds until now. `number` is -1 for none.
void profile_step(Profile *profile, const char *name, double start_seconds, int64_t number);
