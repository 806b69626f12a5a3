// Notices when files of the open game change. It follows each path that has been read or looked
// for, found or not, by asking the file system about it now and then. That sees every way of saving
// alike, and works on shared and network folders, which send no notices.
#pragma once

#include "base/text.h"

// Paths are followed from here on, but only those that this thread asks for. `root` is the game's
// folder, and lasts until changes_stop.
void changes_start(const char *root);
void changes_stop(void);
// Comes before the file is read. `path` is clean, and `real` is its spelling on the disk.
void changes_follow(const char *path, const char *real);
// Makes the followed files that were written after this second of clock_calendar count as changed.
void changes_report_since(int64_t calendar);

// Adds the paths that have changed and then kept still for a moment, unless the list has them.
// Returns whether there were any. It is cheap to call often.
bool changes_poll(Strings *paths);

// Grows whenever a path is asked for.
uint64_t changes_mark(void);
// Adds the paths that have been asked for since a mark.
void changes_asked_since(uint64_t mark, Strings *paths);
