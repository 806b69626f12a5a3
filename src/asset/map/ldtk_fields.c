#include "asset/map/ldtk_fields.h"

#include <string.h>

#include "asset/map/properties.h"

static bool has_type(const char *written, const char *type) {
    const char *inner = strncmp(written, "Array<", 6) == 0 ? written + 6 : written;
    return strcspn(inner, ">") == strlen(type) && strncmp(inner, type, strlen(type)) == 0;
}

static Property *ldtk_value(MapReader *reader, const char *name, const char *type, Element value,
                            Element project) {
    const char *string = element_content(value);
    if (!value.node || json_item(value.node).type == JSON_NULL)
        return NULL;
    if (string && has_type(type, "Color"))
        return number_property(reader, name, PROPERTY_COLOR,
                               0xff000000 | (uint32_t)strtoul(string + (*string == '#'), NULL, 16));
    if (string && has_type(type, "FilePath"))
        return file_property(reader, name, project, string);
    if (has_type(type, "EntityRef"))
        return string_property(reader, name, element_string(value, "entityIid", NULL));
    if (!has_type(type, "Point"))
        return json_property(reader, name, value, 0);
    Point cell = reader_point(value, "cx", "cy", (Point){REQUIRED, REQUIRED});
    PropertyList members = {0};
    property_append(&members, number_property(reader, "column", PROPERTY_NUMBER, cell.x));
    property_append(&members, number_property(reader, "row", PROPERTY_NUMBER, cell.y));
    Property *point = reader_add_property(reader, name, PROPERTY_TABLE, NULL);
    point->first = members.first;
    return point;
}

const Property *ldtk_read_fields(MapReader *reader, Element owner, Element project) {
    PropertyList fields = {0};
    EACH_ITEM (field, owner, "fieldInstances") {
        const char *name = element_string(field, "__identifier", NULL);
        const char *type = element_string(field, "__type", "");
        if (strncmp(type, "Array<", 6) != 0) {
            property_append(
                &fields, ldtk_value(reader, name, type, element_child(field, "__value"), project));
            continue;
        }
        PropertyList items = {0};
        EACH_ITEM (item, field, "__value") {
            Property *value = ldtk_value(reader, "", type, item, project);
            property_append(&items,
                            value ? value : reader_add_property(reader, "", PROPERTY_UNSET, NULL));
        }
        property_append(&fields, reader_add_property(reader, name, PROPERTY_LIST, NULL));
        fields.last->first = items.first;
    }
    return fields.first;
}
