// One level of an LDtk project.
#pragma once

#include "asset/map/map_reader.h"

void ldtk_read(MapReader *reader, Element root);
