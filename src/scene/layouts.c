#include "scene/layouts.h"

#include <string.h>

#include "base/random.h"

enum {
    ENTRY_BYTES = 16, // the weight of an entry, besides its string
    // Text may be measured while no frames are drawn, so this much new text ages the cache too.
    AGE_BYTES = 1 << 19,
    SPARE_MAX_AGE = 120,
};

typedef struct Entry {
    uint64_t hash;
    Text string;
    uint32_t font;
    float width;
    Align align;
    uint32_t age_when_used;
    Layout layout;
} Entry;

// A forgotten entry keeps its memory for the next text, so that text that changes allocates none.
struct Layouts {
    ARRAY(Entry) entries; // the live ones, then the spare ones
    size_t live;
    Map entry_of_hash; // index + 1
    uint32_t age;
    size_t new_bytes;
};

Layouts *layouts_create(void) {
    return memory_zeroed(1, sizeof(Layouts));
}

static void free_entry(Entry *entry) {
    array_free(&entry->string);
    layout_free(&entry->layout);
}

void layouts_destroy(Layouts *layouts) {
    for (size_t i = 0; i < layouts->entries.count; i++)
        free_entry(&layouts->entries.items[i]);
    array_free(&layouts->entries);
    map_free(&layouts->entry_of_hash);
    free(layouts);
}

void layouts_age(Layouts *layouts) {
    Entry *entries = layouts->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < layouts->live; i++) {
        if (entries[i].age_when_used != layouts->age) {
            map_remove(&layouts->entry_of_hash, entries[i].hash);
        } else if (kept++ != i) {
            Entry spare = entries[kept - 1];
            entries[kept - 1] = entries[i];
            entries[i] = spare;
            map_set(&layouts->entry_of_hash, entries[kept - 1].hash, (uint32_t)kept);
        }
    }
    layouts->live = kept;
    while (layouts->entries.count > kept &&
           layouts->age - array_last(&layouts->entries)->age_when_used > SPARE_MAX_AGE)
        free_entry(&entries[--layouts->entries.count]);
    layouts->age++;
    layouts->new_bytes = 0;
}

static uint64_t hash_passage(const Passage *passage) {
    uint32_t width;
    memcpy(&width, &passage->width, sizeof width);
    uint64_t hash = random_mix((uint64_t)passage->font->serial << 32 | width) + passage->align;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= passage->size; at += sizeof word) {
        memcpy(&word, passage->string + at, sizeof word);
        hash = random_mix(hash) + word;
    }
    return random_mix(hash) ^ bytes_hash(passage->string + at, passage->size - at);
}

static bool holds(const Entry *entry, const Passage *passage) {
    return entry->font == passage->font->serial && entry->align == passage->align &&
           same_width(entry->width, passage->width) &&
           text_equals(&entry->string, passage->string, passage->size);
}

static void fill(Entry *entry, const Passage *passage) {
    // A spare that once held a long text must not keep that room for a short one.
    if (entry->string.capacity > 4 * passage->size + 256)
        free_entry(entry);
    text_clear(&entry->string);
    text_append(&entry->string, passage->string, passage->size);
    entry->font = passage->font->serial;
    entry->width = passage->width;
    entry->align = passage->align;
    layout_set(&entry->layout, passage);
}

const Layout *layouts_find(Layouts *layouts, const Passage *passage) {
    if (layouts->new_bytes > AGE_BYTES)
        layouts_age(layouts);
    uint64_t hash = hash_passage(passage);
    size_t found = map_get(&layouts->entry_of_hash, hash);
    bool fresh = !found;
    if (fresh) {
        if (layouts->live == layouts->entries.count)
            *array_push(&layouts->entries) = (Entry){0};
        found = ++layouts->live;
        map_set(&layouts->entry_of_hash, hash, (uint32_t)found);
        layouts->new_bytes += MIN(passage->size + ENTRY_BYTES, AGE_BYTES / 4);
    }
    Entry *entry = &layouts->entries.items[found - 1];
    entry->hash = hash;
    entry->age_when_used = layouts->age;
    if (fresh || !holds(entry, passage))
        fill(entry, passage);
    return &entry->layout;
}
