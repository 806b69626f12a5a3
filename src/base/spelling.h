// Finds the known name that a misspelt one was meant to be.
#pragma once

typedef struct Spelling {
    const char *written;
    const char *nearest; // NULL until a name comes close enough
    int distance;
} Spelling;

Spelling spelling_start(const char *written);
// `name` must outlive the Spelling.
void spelling_offer(Spelling *spelling, const char *name);
