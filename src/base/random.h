// Seeded random numbers (SplitMix64), the same on every machine.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state; // the seed; any value will do
} Random;

// Scrambles 64 bits one to one. Also serves as the hash of a number.
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Adds a word to a hash of a sequence, which needs random_mix at its end.
static inline uint64_t hash_add(uint64_t hash, uint64_t word) {
    return (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15 + word;
}

static inline uint64_t random_bits(Random *random) {
    random->state += 0x9e3779b97f4a7c15;
    return random_mix(random->state);
}

// From `low` up to, but not including, `high`.
static inline double random_real(Random *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}
