// Builds the lists of properties. The map owns all that is returned.
#pragma once

#include "asset/map/map_reader.h"

// A list under construction, in the order of the file.
typedef struct PropertyList {
    const Property *first;
    Property *last;
} PropertyList;

// Does nothing for NULL.
void property_append(PropertyList *list, Property *property);
// Faults if it is.
bool property_is_too_deep(Element element, int depth);

Property *number_property(MapReader *reader, const char *name, PropertyType type, double number);
Property *string_property(MapReader *reader, const char *name, const char *string);
// A PROPERTY_TABLE or PROPERTY_LIST.
Property *group_property(MapReader *reader, const char *name, PropertyType type,
                         const Property *first);
// A path that leaves the game stays as it was written, and fails if the game ever opens it.
Property *file_property(MapReader *reader, const char *name, Element from, const char *written);
// A JSON value that says nothing of its type. NULL for null.
Property *json_property(MapReader *reader, const char *name, Element value, int depth);

// The properties of `own`, and then those of `inherited`.
const Property *properties_join(MapReader *reader, const Property *own, const Property *inherited);
