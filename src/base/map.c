#include "base/map.h"

#include "base/memory.h"
#include "base/random.h"

// Linear probing in a power-of-two table that is at most half full.
static size_t find(const Map *map, uint64_t key) {
    size_t mask = map->capacity - 1, at = random_mix(key) & mask;
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & mask;
    return at;
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 4;
    map->entries = memory_zeroed(map->capacity, sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            map->entries[find(map, old.entries[i].key)] = old.entries[i];
    free(old.entries);
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->count ? map->entries[find(map, key)].value : 0;
}

void map_set(Map *map, uint64_t key, uint32_t value) {
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapEntry *entry = &map->entries[find(map, key)];
    map->count += !entry->value;
    *entry = (MapEntry){key, value};
}

void map_remove(Map *map, uint64_t key) {
    if (!map_get(map, key))
        return;
    size_t mask = map->capacity - 1, at = find(map, key);
    map->entries[at].value = 0;
    map->count--;
    // The entries that probed past the hole are placed again.
    for (at = (at + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        MapEntry moved = map->entries[at];
        map->entries[at].value = 0;
        map->entries[find(map, moved.key)] = moved;
    }
}

void map_clear(Map *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof(MapEntry));
    map->count = 0;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
