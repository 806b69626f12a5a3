// Each command reports its own failures, and returns the exit status.
#pragma once

#include "app/options.h"

// These two need the game's files to be open.
int test_command(const Options *options);
int pack_command(const Options *options);
int new_command(const char *folder);
int types_command(void);
int info_command(void);
