#include "asset/map/properties.h"

Property *property_create(MapReader *reader, Property model) {
    model.name = reader_keep(reader, model.name);
    model.string = model.string ? reader_keep(reader, model.string) : "";
    return memcpy(reader_allocate(reader, 1, sizeof model), &model, sizeof model);
}

void property_append(PropertyList *list, Property *property) {
    if (!property)
        return;
    *(list->last ? &list->last->next : &list->first) = property;
    list->last = property;
}

bool property_is_too_deep(Element element, int depth) {
    return depth > MAP_MAX_NESTING &&
           !element_fail(element, "properties may nest at most %d deep", MAP_MAX_NESTING);
}

Property *file_property(MapReader *reader, const char *name, Element from, const char *written) {
    Path path;
    Error ignored;
    bool inside = *written && element_locate(from, written, &path, &ignored);
    return property_create(
        reader, (Property){name, PROPERTY_STRING, .string = inside ? path.string : written});
}

Property *json_property(MapReader *reader, const char *name, Element value, int depth) {
    JsonItem item = value.node ? json_item(value.node) : (JsonItem){.type = JSON_NULL};
    if (item.type == JSON_NULL || property_is_too_deep(value, depth))
        return NULL;
    static const PropertyType TYPES[] = {[JSON_BOOLEAN] = PROPERTY_BOOLEAN,
                                         [JSON_NUMBER] = PROPERTY_NUMBER,
                                         [JSON_STRING] = PROPERTY_STRING,
                                         [JSON_ARRAY] = PROPERTY_LIST,
                                         [JSON_OBJECT] = PROPERTY_TABLE};
    PropertyList members = {0};
    for (Element member = {value.document, item.first}; member.node; member = element_after(member))
        property_append(&members, json_property(reader, element_name(member), member, depth + 1));
    return property_create(
        reader, (Property){name, TYPES[item.type], item.number, item.string, members.first, NULL});
}

const Property *properties_join(MapReader *reader, const Property *own, const Property *inherited) {
    if (!own || !inherited)
        return own ? own : inherited;
    PropertyList copies = {0};
    for (; own; own = own->next) {
        Property *copy = reader_allocate(reader, 1, sizeof *copy);
        *copy = *own;
        copy->next = inherited;
        property_append(&copies, copy);
    }
    return copies.first;
}
