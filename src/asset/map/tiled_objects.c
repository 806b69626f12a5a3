// Tiled's objects, their templates, and the collision shapes of tiles.
#include <string.h>

#include "asset/map/map_reader.h"
#include "base/sort.h"

static const MapObject PLAIN_OBJECT = {
    .iid = "", .name = "", .class_name = "", .alpha = 1, .visible = true};

typedef ARRAY(Point) Points;

static void parse_points(Element shape, Points *points) {
    const char *at = element_string(shape, "points", NULL);
    while (*(at += strspn(at, " \t\r\n"))) {
        char *comma, *end = NULL;
        Point point = {strtod(at, &comma), NAN};
        if (comma > at && *comma == ',')
            point.y = strtod(comma + 1, &end);
        if (!end || end == comma + 1 || !(fabs(point.x) <= MAP_FAR && fabs(point.y) <= MAP_FAR)) {
            element_fail(shape, "points has \"%.20s\", expected x,y", at);
            return;
        }
        *array_push(points) = point;
        at = end;
    }
}

static void read_points(MapReader *reader, Element element, const char *name, MapObject *object) {
    Points points = {0};
    if (element_is_xml(element))
        parse_points(element_child(element, name), &points);
    else
        EACH_ITEM (point, element, name)
            *array_push(&points) = reader_point(point, "x", "y", (Point){REQUIRED, REQUIRED});
    *array_push(&reader->map->owned) = points.items;
    object->points = points.items;
    object->point_count = points.count;
}

static const MapText *read_text(MapReader *reader, Element element) {
    MapText *text = reader_allocate(reader, 1, sizeof *text);
    text->string = element_is_xml(element) ? reader_keep(reader, element_content(element))
                                           : reader_string(reader, element, "text", "");
    text->align = reader_string(reader, element, "halign", "left");
    text->font = reader_string(reader, element, "fontfamily", "sans-serif");
    text->size = element_number(element, "pixelsize", 16, 0, MAP_FAR);
    text->color = element_color(element, "color", 0xff000000);
    text->wraps = element_flag(element, "wrap", false);
    return text;
}

static void read_shape(MapReader *reader, Element element, MapObject *object) {
    for (MapShape shape = MAP_ELLIPSE; shape <= MAP_TEXT; shape++) {
        const char *name = MAP_SHAPE_NAMES[shape];
        Element child = element_child(element, name);
        bool is_flag = shape <= MAP_POINT && !element_is_xml(element);
        if (!child.node || shape == MAP_TILE || (is_flag && !element_flag(element, name, false)))
            continue;
        object->shape = shape;
        if (shape == MAP_POLYGON || shape == MAP_POLYLINE)
            read_points(reader, element, name, object);
        else if (shape == MAP_TEXT)
            object->text = read_text(reader, child);
    }
}

// What the element leaves out comes from `object`.
static MapObject read_fields(MapReader *reader, Element element, MapObject object) {
    object.id = (uint32_t)element_whole(element, "id", 0, 0, UINT32_MAX);
    object.name = reader_string(reader, element, "name", object.name);
    object.class_name = tiled_class(reader, element, object.class_name);
    object.position = reader_point(element, "x", "y", (Point){0, 0});
    object.size = reader_point(element, "width", "height", object.size);
    if (element_has(element, "rotation"))
        object.rotation = element_number(element, "rotation", 0, -MAP_FAR, MAP_FAR) * PI / 180;
    object.alpha = element_number(element, "opacity", object.alpha, 0, 1);
    object.visible = element_flag(element, "visible", object.visible);
    object.cell = (uint32_t)element_whole(element, "gid", object.cell, 0, UINT32_MAX);
    object.properties = tiled_read_properties(reader, element, object.properties);
    read_shape(reader, element, &object);
    return object;
}

static MapObject read_template(MapReader *reader, Element root) {
    tiled_expect(root, "template");
    Element element = element_child(root, "object"), tileset = element_child(root, "tileset");
    if (!element.node)
        element_fail(root, "the template has no object");
    MapObject object = read_fields(reader, element, PLAIN_OBJECT);
    uint32_t id = object.cell & CELL_ID;
    if (id && !tileset.node)
        element_fail(root, "the template has a tile and no tileset");
    if (id) {
        uint32_t number = id - (uint32_t)element_whole(tileset, "firstgid", 1, 1, id);
        object.cell = (object.cell & CELL_FLIPS) | (tiled_find_tileset(reader, tileset) + number);
    }
    return object;
}

static MapObject find_template(MapReader *reader, Element element) {
    const char *written = element_string(element, "template", "");
    Path path;
    if (!*written || !reader_locate(element, written, &path))
        return PLAIN_OBJECT;
    uint64_t hash = bytes_hash(path.string, strlen(path.string));
    for (uint32_t found; (found = map_get(&reader->template_of_hash, hash)); hash++)
        if (strcmp(reader->templates.items[found - 1].path, path.string) == 0)
            return reader->templates.items[found - 1].object;

    // Entered first, since its tileset may have shapes that are made from it.
    size_t index = reader->templates.count;
    *array_push(&reader->templates) = (Template){reader_keep(reader, path.string), PLAIN_OBJECT};
    map_set(&reader->template_of_hash, hash, (uint32_t)index + 1);
    if (++reader->template_depth > MAP_MAX_NESTING)
        element_fail(element, "templates and tilesets may nest at most %d deep", MAP_MAX_NESTING);
    Document document;
    MapObject object = read_template(reader, reader_open(reader, element, &path, &document));
    document_free(&document);
    reader->template_depth--;
    return reader->templates.items[index].object = object;
}

void tiled_read_shapes(MapReader *reader, Element group, uint32_t tile_index) {
    ARRAY(MapObject) shapes = {0};
    EACH_ELEMENT (element, group, "object", "objects")
        *array_push(&shapes) = read_fields(reader, element, find_template(reader, element));
    if (shapes.items)
        *array_push(&reader->map->owned) = shapes.items;
    reader->map->tiles.items[tile_index].shapes = shapes.items;
    reader->map->tiles.items[tile_index].shape_count = (uint32_t)shapes.count;
}

static void take_tile(const TileMap *map, Element element, MapObject *object) {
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
        MapObject object = read_fields(reader, element, find_template(reader, element));
        if ((reader->point_count += object.point_count) > MAP_MAX_POINTS)
            element_fail(element, "a map's objects may have at most %d points", MAP_MAX_POINTS);
        if (object.cell & ~CELL_FLIPS)
            take_tile(map, element, &object);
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
