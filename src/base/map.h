// A hash table from 64-bit keys to non-zero 32-bit values. Starts as all zeros.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct MapEntry {
    uint64_t key;
    uint32_t value; // 0 in an unused entry
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

// 0 when the key is absent.
uint32_t map_get(const Map *map, uint64_t key);
void map_set(Map *map, uint64_t key, uint32_t value);
void map_remove(Map *map, uint64_t key);
// Keeps its memory.
void map_clear(Map *map);
void map_free(Map *map);
