#include "asset/map/map_file.h"
#include "fuzz.h"

static bool load_picture(void *context, const char *path, ImageDecoding decoding, bool repeats,
                         MapPicture *picture, Error *error) {
    (void)context, (void)decoding, (void)repeats;
    *picture = (MapPicture){1, {FUZZ_PICTURE_SIDE, FUZZ_PICTURE_SIDE}};
    return fuzz_exists(path) || error_set(error, "%s: no such file", path);
}

static bool is_in_picture(Rect rect) {
    return rect.x >= 0 && rect.y >= 0 && rect.width <= FUZZ_PICTURE_SIDE - rect.x &&
           rect.height <= FUZZ_PICTURE_SIDE - rect.y;
}

static void check_object(const MapObject *object) {
    REQUIRE(object->name && object->class_name);
    REQUIRE(isfinite(object->position.x + object->position.y + object->rotation));
    REQUIRE(isfinite(object->size.x + object->size.y + object->origin.x + object->origin.y));
    for (size_t i = 0; i < object->point_count; i++)
        REQUIRE(isfinite(object->points[i].x + object->points[i].y));
}

static void check_tile(const TileMap *map, const Tile *tile) {
    REQUIRE(tile->tileset < map->tilesets.count && tile->class_name);
    REQUIRE(tile->source.width > 0 && tile->source.height > 0);
    REQUIRE(!tile->picture || is_in_picture(tile->source));
    for (uint32_t i = 0; i < tile->frame_count; i++)
        REQUIRE(tile->frames[i].tile < map->tiles.count);
    for (uint32_t i = 0; i < tile->shape_count; i++)
        check_object(&tile->shapes[i]);
}

static void check_layer(const TileMap *map, const MapLayer *layer) {
    REQUIRE(layer->name && layer->parent < layer - map->layers.items);
    REQUIRE(layer->first_object + layer->object_count <= map->objects.count);
    REQUIRE(!layer->picture || is_in_picture(layer->source));
    REQUIRE(layer->scale > 0 && isfinite(layer->style.offset.x + layer->style.offset.y));
    if (layer->type == MAP_TILES) {
        Point cell = tile_grid_cell_at(&layer->grid, tile_grid_corner(&layer->grid, 3, 5));
        REQUIRE(isfinite(cell.x + cell.y));
    }
    for (size_t i = 0; i < layer->placed_tiles.count; i++)
        REQUIRE(layer->placed_tiles.items[i].object < (int)map->objects.count);
}

// A file "level" chooses one, and with a file "described" the map is as if a script had made it.
void fuzz(const Text *file) {
    TileMap map;
    Text level = {0};
    Error error = {""};
    MapSource source = {FUZZ_FIRST, .read = fuzz_read, .exists = fuzz_exists, .list = fuzz_list,
                        .load_picture = load_picture};
    if (fuzz_read("level", &level, &(Error){""}))
        source.level_name = level.items;
    if (fuzz_exists("described"))
        source.description = file->items;
    bool loaded = map_file_read(&map, &source, &error);
    array_free(&level);
    if (!loaded) {
        REQUIRE(error.message[0]);
        return;
    }
    for (size_t i = 0; i < map.tiles.count; i++)
        check_tile(&map, &map.tiles.items[i]);
    for (size_t i = 0; i < map.layers.count; i++)
        check_layer(&map, &map.layers.items[i]);
    for (size_t i = 0; i < map.objects.count; i++)
        check_object(&map.objects.items[i]);
    tilemap_free(&map);
}
