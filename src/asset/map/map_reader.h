// What the readers of Tiled's and LDtk's files share. Faults are those of document.h.
#pragma once

#include "asset/document.h"
#include "asset/map/tilemap.h"

// The furthest from 0 that a position or size in a file may be.
#define MAP_FAR 1e9

typedef struct Template {
    const char *path;
    MapObject object;
} Template;

typedef struct MapReader {
    TileMap *map;
    const MapSource *source;
    Fault fault;
    int64_t cell_count, point_count;
    int template_depth;
    ARRAY(Template) templates;
    Map template_of_hash; // index + 1; a path whose hash is taken tries the next number
} MapReader;

// map_reader.c
// The map owns what these two return.
void *reader_allocate(MapReader *reader, size_t count, size_t size);
const char *reader_keep(MapReader *reader, const char *string);
const char *reader_string(MapReader *reader, Element element, const char *key,
                          const char *otherwise);
// Two numbers that may be left out.
Point reader_point(Element element, const char *x_key, const char *y_key, Point otherwise);
// Each is given once.
void reader_warn(MapReader *reader, const char *format, ...) PRINTF_LIKE(2);

bool reader_locate(Element element, const char *written, Path *path);
// Opens a file that `from` names. The caller frees the document, even after a fault.
Element reader_open(MapReader *reader, Element from, const Path *path, Document *document);
// Fills in the request's path.
MapPicture reader_picture(MapReader *reader, Element from, const char *written,
                          PictureRequest request);

// These give NULL after a fault, and their results move when another of the kind is added.
// A `first_id` of 0 stands for the next that is free.
Tileset *reader_add_tileset(MapReader *reader, Element from, uint32_t first_id);
Tile *reader_add_tile(MapReader *reader, Element from, Tileset *tileset, uint32_t number,
                      MapPicture picture, Rect source);
MapLayer *reader_add_layer(MapReader *reader, Element from, MapLayerType type, int parent);
MapObject *reader_add_object(MapReader *reader, Element from, MapLayer *layer);

// map_properties.c
Property *reader_add_property(MapReader *reader, const char *name, PropertyType type,
                              const Property *next);
// Those of a Tiled element, before the inherited ones.
const Property *tiled_read_properties(MapReader *reader, Element owner, const Property *inherited);
// The members of a JSON object.
const Property *reader_plain_properties(MapReader *reader, Element object);
// The fields of an LDtk level or entity. Paths start from the file of `project`.
const Property *ldtk_read_fields(MapReader *reader, Element owner, Element project);

// map_cells.c
// In the order of the names that Tiled gives them.
typedef enum Packing { PACKING_PLAIN, PACKING_ZLIB, PACKING_GZIP, PACKING_ZSTD } Packing;

typedef struct CellFormat {
    bool base64;
    Packing packing;
    bool values; // they are IntGrid values, not tiles
} CellFormat;

// Fills `area`, row by row, from the text, the numbers or the <tile> elements in `data`.
void reader_read_cells(MapReader *reader, Element data, CellFormat format, MapLayer *layer,
                       Rect area);

// tiled.c, tiled_tilesets.c and tiled_objects.c
void tiled_read(MapReader *reader, Element root);
// Faults unless the root of a file is a "map", "tileset" or "template", as wanted.
void tiled_expect(Element root, const char *type);
const char *tiled_class(MapReader *reader, Element element, const char *otherwise);
MapPicture tiled_read_image(MapReader *reader, Element owner, bool repeats);
void tiled_read_tileset(MapReader *reader, Element reference, uint32_t first_id);
// The first id of the tileset file that `reference` names, which joins the map if need be.
uint32_t tiled_find_tileset(MapReader *reader, Element reference);
void tiled_read_objects(MapReader *reader, Element group, MapLayer *layer);
void tiled_read_shapes(MapReader *reader, Element group, uint32_t tile_index);

// ldtk.c
void ldtk_read(MapReader *reader, Element root);
