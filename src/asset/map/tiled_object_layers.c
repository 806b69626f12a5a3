#include "asset/map/tiled_object_layers.h"

#include "asset/map/properties.h"
#include "asset/map/tiled_objects.h"
#include "asset/map/tiled_properties.h"
#include "asset/map/tiled_tilesets.h"
#include "base/sort.h"

static void take_tile(MapReader *reader, Element element, MapObject *object) {
    const TileMap *map = reader->map;
    const Tile *tile = object->cell & CELL_PLACED ? NULL : tilemap_tile(map, object->cell);
    if (!tile) {
        element_fail(element, "object %u has tile %u, and no tileset has it", object->id,
                     object->cell & ~CELL_FLIPS);
        return;
    }
    object->shape = MAP_TILE;
    object->origin = map->tilesets.items[tile->tileset].object_origin;
    object->size.x = object->size.x != 0 ? object->size.x : tile->source.width;
    object->size.y = object->size.y != 0 ? object->size.y : tile->source.height;
    if (!*object->class_name)
        object->class_name = tile->class_name;
    object->properties = properties_join(reader, object->properties, tile->own_properties);
}

static MapObject read_object(MapReader *reader, Element element) {
    const char *tileset_path;
    MapObject object = tiled_read_object(reader, element, &tileset_path);
    if (tileset_path)
        object.cell += tiled_find_tileset(reader, element, tileset_path) - 1;
    if (object.cell & ~CELL_FLIPS)
        take_tile(reader, element, &object);
    object.properties =
        properties_join(reader, object.properties,
                        tiled_class_defaults(reader, element, object.class_name, USE_AS_OBJECT));
    return object;
}

// An isometric map measures objects along its two slanted axes, a cell's height to a cell.
static void project(MapReader *reader, MapObject *object) {
    const TileGrid *grid = &reader->map->grid;
    double across = grid->cell.width / 2.0 / grid->cell.height;
    Affine slant = {{across, 0.5}, {-across, 0.5}, {grid->top_x, 0}};
    object->position = affine_apply(&slant, object->position);

    Point size = object->size;
    const Point corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}}, *from = object->points;
    if (object->shape <= MAP_CAPSULE)
        from = corners, object->point_count = COUNT_OF(corners);
    Point *points = reader_allocate(reader, object->point_count, sizeof *points);
    for (size_t i = 0; i < object->point_count; i++)
        points[i] = affine_turn(&slant, from[i]);
    object->points = points;
}

static PlacedTile placed_tile_of(const TileMap *map, uint32_t index) {
    const MapObject *object = &map->objects.items[index];
    Affine place = affine_make(object->position, object->rotation, 1, 1);
    place.origin = affine_apply(&place, (Point){-object->origin.x * object->size.x,
                                                (1 - object->origin.y) * object->size.y});
    return (PlacedTile){.cell = object->cell,
                        .object = (int)index,
                        .size = object->size,
                        .place = place,
                        .alpha = object->alpha,
                        .foot_y = object->position.y};
}

static void place_tile_objects(const TileMap *map, MapLayer *layer, bool by_y) {
    SortItems order = {0}, scratch = {0};
    for (size_t i = layer->first_object; i < map->objects.count; i++) {
        const MapObject *object = &map->objects.items[i];
        if (object->shape == MAP_TILE)
            *array_push(&order) = (SortItem){by_y ? sort_key_of_number(object->position.y) : 0, i};
    }
    sort_items(order.items, order.count, &scratch);
    for (size_t i = 0; i < order.count; i++)
        *array_push(&layer->placed_tiles) = placed_tile_of(map, order.items[i].index);
    array_free(&order);
    array_free(&scratch);
}

void tiled_read_objects(MapReader *reader, Element group, MapLayer *layer) {
    static const char *const ORDERS[] = {"index", "topdown", NULL};
    TileMap *map = reader->map;
    bool shows = tilemap_style(map, layer).visible;
    EACH_ELEMENT (element, group, "object", "objects") {
        MapObject object = read_object(reader, element);
        if ((reader->point_count += object.point_count) > MAP_MAX_POINTS)
            element_fail(element, "a map's objects may have at most %d points", MAP_MAX_POINTS);
        if (map->grid.orientation == ISOMETRIC)
            project(reader, &object);
        if (object.shape == MAP_TEXT && object.visible && shows)
            reader_warn(reader,
                        "layer \"%s\": text objects are not drawn with the map; map:spawn "
                        "makes scene objects of them",
                        layer->name);
        MapObject *added = reader_add_object(reader, element, layer);
        if (added)
            *added = object;
    }
    place_tile_objects(map, layer, element_choice(group, "draworder", ORDERS, 1));
}
