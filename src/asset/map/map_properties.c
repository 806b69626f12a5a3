// Tiled's custom properties and LDtk's fields.
#include <float.h>
#include <string.h>

#include "asset/map/map_reader.h"

Property *reader_add_property(MapReader *reader, const char *name, PropertyType type,
                              const Property *next) {
    Property *property = reader_allocate(reader, 1, sizeof *property);
    *property = (Property){reader_keep(reader, name), type, .string = "", .next = next};
    return property;
}

// A list under construction, in the order of the file.
typedef struct Chain {
    const Property *first;
    Property *last;
} Chain;

static void append(Chain *chain, Property *property) {
    if (!property)
        return;
    *(chain->last ? &chain->last->next : &chain->first) = property;
    chain->last = property;
}

static bool too_deep(Element element, int depth) {
    return depth > MAP_MAX_NESTING &&
           !element_fail(element, "properties may nest at most %d deep", MAP_MAX_NESTING);
}

static Property *number_property(MapReader *reader, const char *name, PropertyType type,
                                 double number) {
    Property *property = reader_add_property(reader, name, type, NULL);
    property->number = number;
    return property;
}

static Property *string_property(MapReader *reader, const char *name, const char *string) {
    Property *property = reader_add_property(reader, name, PROPERTY_STRING, NULL);
    property->string = reader_keep(reader, string);
    return property;
}

// A path that leaves the game stays as it was written, and fails if the game ever opens it.
static Property *file_property(MapReader *reader, const char *name, Element from,
                               const char *written) {
    Path path;
    Error ignored;
    bool inside = *written && element_locate(from, written, &path, &ignored);
    return string_property(reader, name, inside ? path.string : written);
}

static Property *plain_value(MapReader *reader, const char *name, Element value, int depth) {
    JsonItem item = value.node ? json_item(value.node) : (JsonItem){.type = JSON_NULL};
    if (item.type == JSON_NULL || too_deep(value, depth))
        return NULL;
    if (item.type == JSON_STRING)
        return string_property(reader, name, item.string);
    if (item.type < JSON_STRING)
        return number_property(reader, name,
                               item.type == JSON_NUMBER ? PROPERTY_NUMBER : PROPERTY_BOOLEAN,
                               item.number);
    Chain members = {0};
    for (Element member = {value.document, item.first}; member.node; member = element_after(member))
        append(&members, plain_value(reader, element_name(member), member, depth + 1));
    Property *property = reader_add_property(
        reader, name, item.type == JSON_ARRAY ? PROPERTY_LIST : PROPERTY_TABLE, NULL);
    property->first = members.first;
    return property;
}

const Property *reader_plain_properties(MapReader *reader, Element object) {
    const Property *table = plain_value(reader, "", object, 0);
    return table ? table->first : NULL;
}

static Chain tiled_list(MapReader *reader, Element first, int depth);

static Element first_property(Element owner) {
    Element holder = element_is_xml(owner) ? element_child(owner, "properties") : owner;
    return element_first(holder, "property", "properties");
}

static Property *tiled_compound(MapReader *reader, const char *name, Element element, bool is_list,
                                int depth) {
    if (!is_list && !element_is_xml(element))
        return plain_value(reader, name, element_child(element, "value"), depth);
    Property *property =
        reader_add_property(reader, name, is_list ? PROPERTY_LIST : PROPERTY_TABLE, NULL);
    Element first = is_list ? element_first(element, "item", "value") : first_property(element);
    property->first = tiled_list(reader, first, depth + 1).first;
    return property;
}

static Property *tiled_property(MapReader *reader, Element element, int depth) {
    enum { STRING, INT, FLOAT, OBJECT, BOOL, COLOR, FILE_PATH, CLASS, LIST };
    static const char *const TYPES[] = {"string", "int",  "float", "object", "bool",
                                        "color",  "file", "class", "list",   NULL};
    bool xml = element_is_xml(element);
    if (!xml && *element_name(element)) // before Tiled 1.2, a plain object
        return plain_value(reader, element_name(element), element, depth);
    const char *name = element_string(element, "name", "");
    if (!xml && !element_has(element, "type"))
        return plain_value(reader, name, element_child(element, "value"), depth);

    int type = element_choice(element, "type", TYPES, STRING);
    if (type == CLASS || type == LIST)
        return tiled_compound(reader, name, element, type == LIST, depth);
    if (type == BOOL)
        return number_property(reader, name, PROPERTY_BOOLEAN,
                               element_flag(element, "value", false));
    if (type == INT || type == FLOAT || type == OBJECT)
        return number_property(reader, name, PROPERTY_NUMBER,
                               element_number(element, "value", 0, -DBL_MAX, DBL_MAX));
    const char *string = element_string(element, "value", xml ? element_content(element) : "");
    if (type == COLOR)
        return *string ? number_property(reader, name, PROPERTY_COLOR,
                                         element_color(element, "value", 0))
                       : NULL;
    return type == STRING ? string_property(reader, name, string)
                          : file_property(reader, name, element, string);
}

static Chain tiled_list(MapReader *reader, Element first, int depth) {
    Chain chain = {0};
    for (Element item = first; item.node && !too_deep(item, depth); item = element_next(item))
        append(&chain, tiled_property(reader, item, depth));
    return chain;
}

const Property *tiled_read_properties(MapReader *reader, Element owner, const Property *inherited) {
    Chain chain = tiled_list(reader, first_property(owner), 0);
    if (!chain.last)
        return inherited;
    chain.last->next = inherited;
    return chain.first;
}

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
        return plain_value(reader, name, value, 0);
    Point cell = reader_point(value, "cx", "cy", (Point){REQUIRED, REQUIRED});
    Chain members = {0};
    append(&members, number_property(reader, "column", PROPERTY_NUMBER, cell.x));
    append(&members, number_property(reader, "row", PROPERTY_NUMBER, cell.y));
    Property *point = reader_add_property(reader, name, PROPERTY_TABLE, NULL);
    point->first = members.first;
    return point;
}

const Property *ldtk_read_fields(MapReader *reader, Element owner, Element project) {
    Chain fields = {0};
    EACH_ITEM (field, owner, "fieldInstances") {
        const char *name = element_string(field, "__identifier", NULL);
        const char *type = element_string(field, "__type", "");
        if (strncmp(type, "Array<", 6) != 0) {
            append(&fields,
                   ldtk_value(reader, name, type, element_child(field, "__value"), project));
            continue;
        }
        Chain items = {0};
        EACH_ITEM (item, field, "__value") {
            Property *value = ldtk_value(reader, "", type, item, project);
            append(&items, value ? value : number_property(reader, "", PROPERTY_BOOLEAN, false));
        }
        append(&fields, reader_add_property(reader, name, PROPERTY_LIST, NULL));
        fields.last->first = items.first;
    }
    return fields.first;
}
