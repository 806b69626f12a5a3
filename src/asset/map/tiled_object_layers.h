// Tiled's object layers.
#pragma once

#include "asset/map/map_reader.h"

void tiled_read_objects(MapReader *reader, Element group, MapLayer *layer);
