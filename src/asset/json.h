// JSON documents, with messages that say where a fault is. Only `asset` looks inside a JsonValue;
// others walk a document with json_item.
#pragma once

#include "base/text.h"

typedef struct cJSON JsonValue;

typedef struct Json {
    const char *name, *text; // the caller's
    JsonValue *root;
    Text escaped; // what is parsed in place of a text that has \u0000
} Json;

// `text` ends with a NUL after `size` bytes, and may start with a byte order mark.
bool json_parse(Json *json, const char *name, const char *text, size_t size, Error *error);
// The same, but its strings and keys may hold \u0000. Read each of them once, with json_bytes.
bool json_parse_bytes(Json *json, const char *name, const char *text, size_t size, Error *error);
// Restores a string in its place, and gives its length.
size_t json_bytes(const Json *json, const char *string);
void json_free(Json *json);

// Writes "name:line: ..." for the line on which `value` stands, and returns false.
bool json_fail(const Json *json, const JsonValue *value, Error *error, const char *format, ...)
    PRINTF_LIKE(4);
// Fails with "KEY is VALUE, expected ...".
bool json_expected(const Json *json, const JsonValue *value, const char *expected, Error *error);

typedef enum JsonType {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

typedef struct JsonItem {
    JsonType type;
    const char *key; // NULL outside an object
    double number;   // 0 or 1 for a boolean
    const char *string;
    const JsonValue *first, *next; // inside this one, and after it
} JsonItem;

JsonItem json_item(const JsonValue *value);

// Appends a string in quotes.
void json_write_string(Text *text, const char *string, size_t size);
// Appends the fewest digits that read back as the same finite number. cJSON's printer loses some.
void json_write_number(Text *text, double number);
