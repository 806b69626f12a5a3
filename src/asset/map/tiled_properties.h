// Tiled's custom properties, and the defaults of its classes.
#pragma once

#include "asset/map/tiled_project.h"

// Those that the element has itself, before the inherited ones.
const Property *tiled_read_properties(MapReader *reader, Element owner, const Property *inherited);
// Before Tiled 1.2, JSON had an object of values, and perhaps one of their types.
const Property *tiled_read_old_properties(MapReader *reader, Element values, Element types);
// `own`, and then the defaults of a class, if the project has it.
const Property *tiled_add_defaults(MapReader *reader, Element from, const Property *own,
                                   const char *class_name, ClassUse use);
// The class of a map, layer or tileset, and its properties with that one's defaults.
const Property *tiled_read_class(MapReader *reader, Element owner, ClassUse use, const char **name);
