// Tiled's maps and their layers.
#pragma once

#include "asset/map/map_reader.h"

void tiled_read(MapReader *reader, Element root);
// In pixels, by the columns and rows that the file states.
Point tiled_read_size(Element root);
