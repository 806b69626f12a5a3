// One map of a Tiled world, with the places of all of them as levels.
#pragma once

#include "asset/map/map_reader.h"

void tiled_read_world(MapReader *reader, Element root);
