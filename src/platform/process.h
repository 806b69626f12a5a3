// How this process is asked to end, and other copies of this program.
#pragma once

#include "base/text.h"

// From here on, the system's requests to end only set a flag: Ctrl+C, `kill`, a terminal that
// closes, a pipe that has lost its reader.
void process_catch_endings(void);
bool process_is_ending(void);
// Sends stdout and stderr nowhere if their reader has stopped reading. Returns whether it did.
bool process_drop_blocked_output(void);
// That way, or since the reader has gone.
bool process_has_lost_output(void);
// Ends the process as that request would have, so that its parent can tell. Returns if none came.
void process_end_as_asked(void);

typedef struct Process {
    long id;
} Process;

typedef struct ProcessEnd {
    int status;         // when `signal` is NULL
    const char *signal; // what killed it, such as "Segmentation fault"
} ProcessEnd;

// `arguments` ends with NULL. Its stdout and stderr go to the file `output`, and it does not
// outlive this process.
bool process_start(Process *process, const char *const *arguments, const char *output,
                   Error *error);
// Starts this program again in the place of this process, with the words of `first` put in after
// its name. Any thread may call it, and it allocates nothing. It returns only on failure.
void process_restart(char *const *arguments, char *const *first);
// False while it still runs. After true, `process` names nothing.
bool process_has_ended(Process process, ProcessEnd *end);
void process_kill(Process process);
// Tells it that its time is up, so that its watchdog can say where it is.
void process_call_time(Process process);
int process_overdue_signal(void);
// Sleeps until some process has ended, or for `seconds`. False when the user has interrupted this
// process, which from the first process_start on no longer ends it.
bool process_wait(double seconds);
