// Tiled's tilesets, inside a map or in files of their own.
#include <string.h>

#include "asset/map/map_reader.h"

// Before Tiled 1.2, JSON had the number as the tile's key.
static uint32_t tile_number(Element tile) {
    if (!element_is_xml(tile) && *element_name(tile))
        return (uint32_t)MIN(strtoul(element_name(tile), NULL, 10), MAP_MAX_TILE_ID);
    return (uint32_t)element_whole(tile, "id", REQUIRED, 0, MAP_MAX_TILE_ID);
}

// NULL when the tileset has none of that number.
static Tile *find_tile(TileMap *map, uint32_t tileset, uint32_t number) {
    const Tile *tile = tilemap_tile(map, map->tilesets.items[tileset].first_id + number);
    return tile && tile->tileset == tileset ? (Tile *)tile : NULL;
}

static void read_sheet(MapReader *reader, Element element, Tileset *tileset, MapPicture picture) {
    Size tile;
    tile.width = (int)element_whole(element, "tilewidth", REQUIRED, 1, MAP_MAX_TILE_SIDE);
    tile.height = (int)element_whole(element, "tileheight", REQUIRED, 1, MAP_MAX_TILE_SIDE);
    int margin = (int)element_whole(element, "margin", 0, 0, MAP_MAX_TILE_SIDE);
    int spacing = (int)element_whole(element, "spacing", 0, 0, MAP_MAX_TILE_SIDE);
    Size pitch = {tile.width + spacing, tile.height + spacing};
    int columns = MAX(0, (picture.size.width - margin + spacing) / pitch.width);
    int rows = MAX(0, (picture.size.height - margin + spacing) / pitch.height);
    for (int i = 0; i < columns * rows && !element_failed(element); i++) {
        Rect source = {margin + i % columns * pitch.width, margin + i / columns * pitch.height,
                       tile.width, tile.height};
        reader_add_tile(reader, element, tileset, i, picture, source);
    }
}

static void read_collected(MapReader *reader, Element tile, Tileset *tileset) {
    MapPicture picture = tiled_read_image(reader, tile, false);
    if (!picture.handle)
        return;
    Rect source;
    source.x = (int)element_whole(tile, "x", 0, 0, picture.size.width - 1);
    source.y = (int)element_whole(tile, "y", 0, 0, picture.size.height - 1);
    source.width = (int)element_whole(tile, "width", picture.size.width, 1, MAP_MAX_TILE_SIDE);
    source.height = (int)element_whole(tile, "height", picture.size.height, 1, MAP_MAX_TILE_SIDE);
    reader_add_tile(reader, tile, tileset, tile_number(tile), picture, source);
}

static void read_animation(MapReader *reader, Element element, Tile *tile) {
    Element holder = element_is_xml(element) ? element_child(element, "animation") : element;
    size_t count = 0;
    EACH_ELEMENT (frame, holder, "frame", "animation")
        count++;
    if (count == 0)
        return;
    TileFrame *frames = reader_allocate(reader, count, sizeof *frames);
    tile->frames = frames;
    tile->frame_count = 0;
    double end_ms = 0;
    EACH_ELEMENT (frame, holder, "frame", "animation") {
        uint32_t number = (uint32_t)element_whole(frame, "tileid", REQUIRED, 0, MAP_MAX_TILE_ID);
        const Tile *shown = find_tile(reader->map, tile->tileset, number);
        end_ms += element_number(frame, "duration", REQUIRED, 0, MAP_FAR);
        if (shown)
            frames[tile->frame_count++] = (TileFrame){shown - reader->map->tiles.items, end_ms};
        else
            element_fail(frame, "a frame shows tile %u, which the tileset does not have", number);
    }
}

// Tiled keeps the details of tiles that a shrunken picture has lost, so those are passed over.
static void read_details(MapReader *reader, Element element, uint32_t tileset) {
    EACH_ELEMENT (details, element, "tile", "tiles") {
        Tile *tile = find_tile(reader->map, tileset, tile_number(details));
        if (!tile)
            continue;
        tile->class_name = tiled_class(reader, details, "");
        tile->properties = tiled_read_properties(reader, details, NULL);
        read_animation(reader, details, tile);
        tiled_read_shapes(reader, element_child(details, "objectgroup"),
                          (uint32_t)(tile - reader->map->tiles.items));
    }
    if (element_is_xml(element))
        return;
    EACH_ITEM (properties, element, "tileproperties") { // before Tiled 1.2
        Tile *tile = find_tile(reader->map, tileset, tile_number(properties));
        if (tile)
            tile->properties = reader_plain_properties(reader, properties);
    }
}

static Point read_object_origin(Element element, Orientation orientation) {
    static const char *const ALIGNMENTS[] = {
        "topleft",    "top",    "topright",    "left",        "center", "right",
        "bottomleft", "bottom", "bottomright", "unspecified", NULL,
    };
    enum { BOTTOM_LEFT = 6, BOTTOM, UNSPECIFIED = 9 };
    int alignment = element_choice(element, "objectalignment", ALIGNMENTS, UNSPECIFIED);
    if (alignment == UNSPECIFIED)
        alignment = orientation == ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    int across = alignment % 3, down = alignment / 3;
    return (Point){across / 2.0, down / 2.0};
}

static void read_contents(MapReader *reader, Element element, uint32_t first_id, const char *path) {
    static const char *const SIZES[] = {"tile", "grid", NULL};
    static const char *const FILLS[] = {"stretch", "preserve-aspect-fit", NULL};
    Tileset *tileset = reader_add_tileset(reader, element, first_id);
    if (!tileset)
        return;
    tileset->path = reader_keep(reader, path);
    tileset->name = reader_string(reader, element, "name", "");
    tileset->class_name = reader_string(reader, element, "class", "");
    tileset->properties = tiled_read_properties(reader, element, NULL);
    tileset->offset = reader_point(element_child(element, "tileoffset"), "x", "y", (Point){0, 0});
    tileset->object_origin = read_object_origin(element, reader->map->grid.orientation);
    tileset->fits_cell = element_choice(element, "tilerendersize", SIZES, 0);
    tileset->keeps_aspect = element_choice(element, "fillmode", FILLS, 0);

    MapPicture sheet = tiled_read_image(reader, element, false);
    if (sheet.handle)
        read_sheet(reader, element, tileset, sheet);
    EACH_ELEMENT (tile, element, "tile", "tiles")
        read_collected(reader, tile, tileset);
    read_details(reader, element, (uint32_t)(tileset - reader->map->tilesets.items));
}

void tiled_read_tileset(MapReader *reader, Element reference, uint32_t first_id) {
    const char *source = element_string(reference, "source", "");
    Path path;
    if (!*source) {
        read_contents(reader, reference, first_id, "");
    } else if (reader_locate(reference, source, &path)) {
        Document document;
        Element root = reader_open(reader, reference, &path, &document);
        tiled_expect(root, "tileset");
        read_contents(reader, root, first_id, path.string);
        document_free(&document);
    }
}

uint32_t tiled_find_tileset(MapReader *reader, Element reference) {
    TileMap *map = reader->map;
    Path path;
    if (!reader_locate(reference, element_string(reference, "source", NULL), &path))
        return 0;
    for (size_t i = 0; i < map->tilesets.count; i++)
        if (strcmp(map->tilesets.items[i].path, path.string) == 0)
            return map->tilesets.items[i].first_id;
    size_t index = map->tilesets.count;
    tiled_read_tileset(reader, reference, 0);
    return element_failed(reference) ? 0 : map->tilesets.items[index].first_id;
}
