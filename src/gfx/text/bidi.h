// The order of text that mixes directions: Unicode's bidirectional algorithm (UAX #9), without
// its explicit embeddings and isolates. An odd level reads from right to left.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Turns the BidiClass of each of a paragraph's characters into its level, in place. Returns the
// level of the paragraph.
int bidi_resolve(const uint32_t *characters, uint8_t *classes, size_t count);
