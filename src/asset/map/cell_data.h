// The cells of a layer, in every encoding.
#pragma once

#include "asset/map/map_reader.h"

// In the order of the names that Tiled gives them.
typedef enum Compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD
} Compression;

typedef struct CellFormat {
    bool base64;
    Compression compression;
    bool values; // they are IntGrid values, not tiles
} CellFormat;

// Gives false.
bool fail_too_many_cells(Element data);
// Fills `area`, row by row, from the text, the numbers or the <tile> elements in `data`.
void reader_read_cells(MapReader *reader, Element data, CellFormat format, MapLayer *layer,
                       Rect area);
