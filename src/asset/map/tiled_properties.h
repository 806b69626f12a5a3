// Tiled's custom properties, and the defaults of its classes.
#pragma once

#include "asset/map/tiled_project.h"

// Those that the element has itself, before the inherited ones.
const Property *tiled_read_properties(MapReader *reader, Element owner, const Property *inherited);
// Before Tiled 1.2, JSON had an object of values, and perhaps one of their types.
const Property *tiled_read_old_properties(MapReader *reader, Element values, Element types);
// NULL for a class that the project does not have.
const Property *tiled_class_defaults(MapReader *reader, Element from, const char *class_name,
                                     ClassUse use);
