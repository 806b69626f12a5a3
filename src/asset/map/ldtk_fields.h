// The fields of an LDtk level or entity, as properties.
#pragma once

#include "asset/map/map_reader.h"

// Paths start from the file of `project`.
const Property *ldtk_read_fields(MapReader *reader, Element owner, Element project);
