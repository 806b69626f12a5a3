// Unicode's bidirectional algorithm (UAX #9), from ICU. It gives each character a level, and an odd
// level reads from right to left.
#pragma once

#include "schema/base.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Scratch memory.
typedef struct Bidi Bidi;

Bidi *bidi_create(void);
void bidi_destroy(Bidi *bidi);

// Sets the level of each of a paragraph's characters, and returns that of the paragraph.
int bidi_resolve(Bidi *bidi, const uint32_t *characters, size_t count, Direction direction,
                 uint8_t *levels);
// Without such a character or DIRECTION_RTL, a paragraph is seen in the order in which it is
// stored.
bool bidi_reorders(uint32_t character);
// Whether a character takes the level of its paragraph at the end of a line (rule L1).
bool bidi_is_whitespace(uint32_t character);
// How it looks in right-to-left text: ")" for "(", and itself for most.
uint32_t bidi_mirror(uint32_t character);
