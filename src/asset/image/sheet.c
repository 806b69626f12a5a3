#include "asset/image/sheet.h"

#include <stdio.h>
#include <string.h>

#include "asset/image/aseprite.h"
#include "asset/json.h"
#include "base/path.h"

enum { MAX_REPEATS = 65535, MAX_MILLISECONDS = 1000000000 };

const char *const SHEET_DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};

// The first fault sticks, and what is read after it is the least that is allowed.
typedef struct Reader {
    Sheet *sheet;
    SheetFiles files;
    Strings packs;
    Json json;
    size_t first_frame; // of this pack
    size_t steps;
    bool failed;
    Error *error;
} Reader;

#define FAIL(reader, value, ...)                                                                   \
    (void)((reader)->failed = (reader)->failed ||                                                  \
                              !json_fail(&(reader)->json, value, (reader)->error, __VA_ARGS__))

static void expected(Reader *reader, const JsonValue *value, const char *what) {
    reader->failed = reader->failed || !json_expected(&reader->json, value, what, reader->error);
}

static const JsonValue *first_in(const Reader *reader, const JsonValue *list) {
    return list && !reader->failed ? json_item(list).first : NULL;
}

static const JsonValue *after(const Reader *reader, const JsonValue *value) {
    return reader->failed ? NULL : json_item(value).next;
}

// NULL unless `value` is there and of that type.
static const JsonValue *typed(Reader *reader, const JsonValue *value, JsonType type) {
    static const char *const NAMES[] = {"null",     "true or false", "a number",
                                        "a string", "a list",        "an object"};
    if (!value || json_item(value).type == type)
        return value;
    expected(reader, value, NAMES[type]);
    return NULL;
}

// NULL for a member that is absent or null.
static const JsonValue *member(Reader *reader, const JsonValue *object, const char *key) {
    const JsonValue *value = first_in(reader, typed(reader, object, JSON_OBJECT));
    while (value && strcmp(json_item(value).key, key) != 0)
        value = after(reader, value);
    return value && json_item(value).type != JSON_NULL ? value : NULL;
}

static const JsonValue *required(Reader *reader, const JsonValue *object, const char *key) {
    const JsonValue *value = member(reader, object, key);
    if (object && !value)
        FAIL(reader, object, "\"%s\" is missing", key);
    return value;
}

static const JsonValue *first_of(Reader *reader, const JsonValue *object, const char *key) {
    return first_in(reader, typed(reader, member(reader, object, key), JSON_ARRAY));
}

static const char *string(Reader *reader, const JsonValue *value) {
    return typed(reader, value, JSON_STRING) ? json_item(value).string : "";
}

static bool boolean(Reader *reader, const JsonValue *value, bool otherwise) {
    return typed(reader, value, JSON_BOOLEAN) ? json_item(value).number != 0 : otherwise;
}

// Both tools write some numbers as strings. NaN for anything else.
static double number_in(const JsonValue *value) {
    JsonItem item = json_item(value);
    if (item.type != JSON_STRING)
        return item.type == JSON_NUMBER ? item.number : NAN;
    char *end;
    double parsed = strtod(item.string, &end);
    return end > item.string && !*end ? parsed : NAN;
}

static double ranged(Reader *reader, const JsonValue *value, int least, int most, bool whole) {
    double number = value ? number_in(value) : least;
    if (number >= least && number <= most && (!whole || number == floor(number)))
        return number;
    char what[64];
    snprintf(what, sizeof what, "a %snumber from %d to %d", whole ? "whole " : "", least, most);
    expected(reader, value, what);
    return least;
}

static int whole(Reader *reader, const JsonValue *object, const char *key, int least, int most) {
    return (int)ranged(reader, required(reader, object, key), least, most, true);
}

static Size read_size(Reader *reader, const JsonValue *object, int least) {
    int width = whole(reader, object, "w", least, SHEET_MAX_SIDE_PX);
    return (Size){width, whole(reader, object, "h", least, SHEET_MAX_SIDE_PX)};
}

static Rect read_rect(Reader *reader, const JsonValue *object, int least) {
    int x = whole(reader, object, "x", least, SHEET_MAX_SIDE_PX);
    int y = whole(reader, object, "y", least, SHEET_MAX_SIDE_PX);
    Size size = read_size(reader, object, 0);
    return (Rect){x, y, size.width, size.height};
}

static Point read_point(Reader *reader, const JsonValue *object) {
    const int most = SHEET_MAX_SIDE_PX;
    double x = ranged(reader, required(reader, object, "x"), -most, most, false);
    return (Point){x, ranged(reader, required(reader, object, "y"), -most, most, false)};
}

// From the rectangle that stretches, or else from the borders themselves. Both may be NULL.
static Borders read_borders(Reader *reader, const JsonValue *center, const JsonValue *sides,
                            Rect whole_rect) {
    Borders borders = {0};
    if (center) {
        Rect rect = read_rect(reader, center, 0);
        borders = (Borders){rect.x, rect.y, whole_rect.width - rect.x - rect.width,
                            whole_rect.height - rect.y - rect.height};
    } else if (sides) {
        borders.left = whole(reader, sides, "left", 0, SHEET_MAX_SIDE_PX);
        borders.top = whole(reader, sides, "top", 0, SHEET_MAX_SIDE_PX);
        borders.right = whole(reader, sides, "right", 0, SHEET_MAX_SIDE_PX);
        borders.bottom = whole(reader, sides, "bottom", 0, SHEET_MAX_SIDE_PX);
    }
    if (borders.right < 0 || borders.bottom < 0 ||
        borders.left + borders.right > whole_rect.width ||
        borders.top + borders.bottom > whole_rect.height)
        FAIL(reader, center ? center : sides, "the nine-slice borders do not fit in %d by %d",
             whole_rect.width, whole_rect.height);
    return borders;
}

static const char *keep(Reader *reader, const char *name) {
    strings_add(&reader->sheet->names, name);
    return *array_last(&reader->sheet->names);
}

// Aseprite counts its inner padding in "frame" but not in "spriteSourceSize".
static Rect without_padding(Rect frame, Rect kept) {
    int extra = frame.width - kept.width;
    if (extra <= 0 || extra % 2 || frame.height - kept.height != extra || rect_is_empty(kept))
        return frame;
    return (Rect){frame.x + extra / 2, frame.y + extra / 2, kept.width, kept.height};
}

static void read_placing(Reader *reader, const JsonValue *value, SheetFrame *frame) {
    Rect rect = read_rect(reader, required(reader, value, "frame"), 0), kept = {0};
    const JsonValue *trim = member(reader, value, "spriteSourceSize");
    const JsonValue *source = member(reader, value, "sourceSize");
    if (trim)
        kept = read_rect(reader, trim, -SHEET_MAX_SIDE_PX);
    rect = without_padding(rect, kept);
    frame->source = (Rect){0, 0, MAX(rect.width, 1), MAX(rect.height, 1)};
    if (boolean(reader, member(reader, value, "trimmed"), true) && source) {
        Size size = read_size(reader, source, 1);
        frame->source = (Rect){kept.x, kept.y, size.width, size.height};
    }
    frame->rotated = boolean(reader, member(reader, value, "rotated"), false);
    frame->packed = frame->rotated ? (Rect){rect.x, rect.y, rect.height, rect.width} : rect;
}

static void read_frame(Reader *reader, const JsonValue *value) {
    const char *name = json_item(value).key;
    SheetFrame frame = {
        .name = keep(reader, name ? name : string(reader, member(reader, value, "filename"))),
        .picture = reader->sheet->pictures.count - 1,
    };
    read_placing(reader, value, &frame);
    const JsonValue *pivot = member(reader, value, "anchor");
    pivot = pivot ? pivot : member(reader, value, "pivot");
    frame.layout.pivot = pivot ? read_point(reader, pivot) : (Point){0.5, 0.5};
    const JsonValue *center = member(reader, value, "scale9Borders");
    frame.layout.borders =
        read_borders(reader, center, member(reader, value, "borders"), frame.source);
    frame.seconds =
        ranged(reader, member(reader, value, "duration"), 0, MAX_MILLISECONDS, false) / 1000;
    if (member(reader, value, "triangles"))
        FAIL(reader, value,
             "\"%s\" is packed as a polygon, which Moth does not draw; export with the trim mode "
             "\"Trim\"",
             frame.name);
    if (reader->sheet->frames.count == SHEET_MAX_FRAMES)
        FAIL(reader, value, "a sheet may have at most %d frames", SHEET_MAX_FRAMES);
    *array_push(&reader->sheet->frames) = frame;
}

static const char *base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

// Looks for a file from the folder of the one being read.
static bool find_beside(const Reader *reader, const char *relative, Path *path) {
    const char *own = reader->json.name;
    Text joined = {0};
    Error ignored;
    text_format(&joined, "%.*s%s", (int)(base_name(own) - own), own, relative);
    bool found = *base_name(relative) && path_clean(text_string(&joined), path, &ignored) &&
                 reader->files.exists(path->string);
    array_free(&joined);
    return found;
}

// The written path is often one from the artist's machine, or from before the files were renamed.
static void find_picture(Reader *reader, const JsonValue *image, bool may_be_renamed) {
    const char *written = string(reader, image), *own = base_name(reader->json.name);
    const char *own_dot = strrchr(own, '.'), *dot = strrchr(base_name(written), '.');
    Text namesake = {0};
    text_format(&namesake, "%.*s%s", (int)(own_dot ? (size_t)(own_dot - own) : strlen(own)), own,
                dot ? dot : ".png");
    Path path = {""};
    if (!find_beside(reader, written, &path) && !find_beside(reader, base_name(written), &path) &&
        !(may_be_renamed && find_beside(reader, text_string(&namesake), &path)))
        FAIL(reader, image ? image : reader->json.root,
             "the picture \"%s\" is not beside the sheet",
             *written ? written : text_string(&namesake));
    strings_add(&reader->sheet->pictures, path.string);
    array_free(&namesake);
}

// `about` has the "image" and its "scale".
static void read_page(Reader *reader, const JsonValue *page, const JsonValue *about, bool alone) {
    const JsonValue *frames = required(reader, page, "frames");
    if (frames && json_item(frames).type != JSON_ARRAY && json_item(frames).type != JSON_OBJECT)
        expected(reader, frames, "a list or an object");
    find_picture(reader, member(reader, about, "image"), alone);
    const JsonValue *scale = member(reader, about, "scale");
    if (scale && reader->sheet->pictures.count == 1 && isfinite(number_in(scale)))
        reader->sheet->scale = number_in(scale);
    for (const JsonValue *at = first_in(reader, frames); at; at = after(reader, at))
        read_frame(reader, at);
}

static void add_tag(Reader *reader, const JsonValue *value, SheetTag tag) {
    reader->steps += tag.count;
    if (reader->steps > SHEET_MAX_STEPS)
        FAIL(reader, value, "the animations of a sheet may have at most %d frames in all",
             SHEET_MAX_STEPS);
    *array_push(&reader->sheet->tags) = tag;
}

static const char *read_direction(Reader *reader, const JsonValue *value) {
    static const char *const DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++)
        if (!value || strcmp(string(reader, value), DIRECTIONS[i]) == 0)
            return DIRECTIONS[i];
    expected(reader, value, "\"forward\", \"reverse\", \"pingpong\" or \"pingpong_reverse\"");
    return DIRECTIONS[0];
}

static void read_tag(Reader *reader, const JsonValue *value) {
    int last = (int)(reader->sheet->frames.count - reader->first_frame) - 1;
    SheetTag tag = {.name = keep(reader, string(reader, required(reader, value, "name")))};
    int from = whole(reader, value, "from", 0, last);
    tag.first = reader->first_frame + from;
    tag.count = whole(reader, value, "to", from, last) - from + 1;
    tag.direction = read_direction(reader, member(reader, value, "direction"));
    tag.repeats = (int)ranged(reader, member(reader, value, "repeat"), 0, MAX_REPEATS, true);
    add_tag(reader, value, tag);
}

static void read_listed(Reader *reader, const JsonValue *list) {
    Strings *listed = &reader->sheet->listed;
    size_t first = listed->count;
    for (const JsonValue *at = first_in(reader, typed(reader, list, JSON_ARRAY)); at;
         at = after(reader, at))
        strings_add(listed, string(reader, at));
    if (listed->count > first)
        add_tag(reader, list,
                (SheetTag){keep(reader, json_item(list).key), "forward", true, first,
                           listed->count - first, 0});
}

SheetLayout sheet_slice_layout(Rect bounds, Rect center, Point pivot) {
    if (rect_is_empty(bounds))
        return (SheetLayout){.pivot = {0.5, 0.5}};
    SheetLayout layout = {.pivot = {pivot.x / bounds.width, pivot.y / bounds.height}};
    // Aseprite lets a slice shrink past its centre.
    center = rect_intersect(center, (Rect){0, 0, bounds.width, bounds.height});
    if (center.width >= 0 && center.height >= 0 && (center.width || center.height))
        layout.borders = (Borders){center.x, center.y, bounds.width - center.x - center.width,
                                   bounds.height - center.y - center.height};
    return layout;
}

static void read_slice(Reader *reader, const JsonValue *slice) {
    const JsonValue *data = member(reader, slice, "data");
    SheetKey key = {.name = keep(reader, string(reader, required(reader, slice, "name")))};
    key.data = data ? keep(reader, string(reader, data)) : NULL;
    for (const JsonValue *at = first_of(reader, slice, "keys"); at; at = after(reader, at)) {
        key.frame = (int)reader->first_frame + whole(reader, at, "frame", 0, SHEET_MAX_FRAMES);
        key.bounds = read_rect(reader, required(reader, at, "bounds"), -SHEET_MAX_SIDE_PX);
        key.layout = (SheetLayout){.pivot = {0.5, 0.5}};
        if (!rect_is_empty(key.bounds)) {
            const JsonValue *pivot = member(reader, at, "pivot");
            if (pivot) {
                Point pixel = read_point(reader, pivot);
                key.layout.pivot = (Point){pixel.x / key.bounds.width, pixel.y / key.bounds.height};
            }
            key.layout.borders =
                read_borders(reader, member(reader, at, "center"), NULL, key.bounds);
        }
        if (reader->sheet->keys.count == SHEET_MAX_FRAMES)
            FAIL(reader, at, "a sheet may have at most %d keys of slices", SHEET_MAX_FRAMES);
        *array_push(&reader->sheet->keys) = key;
    }
}

static void note_pack(Reader *reader, const JsonValue *value) {
    Path path;
    if (!find_beside(reader, string(reader, value), &path)) {
        FAIL(reader, value, "the pack \"%s\" is not beside the sheet", string(reader, value));
        return;
    }
    if (strings_have(&reader->packs, path.string))
        return;
    if (reader->packs.count == SHEET_MAX_PACKS)
        FAIL(reader, value, "a sheet may have at most %d packs", SHEET_MAX_PACKS);
    strings_add(&reader->packs, path.string);
}

static void read_document(Reader *reader, const JsonValue *root) {
    const JsonValue *meta = member(reader, root, "meta"), *at = first_of(reader, root, "textures");
    reader->first_frame = reader->sheet->frames.count;
    if (!at)
        read_page(reader, root, meta, true);
    for (bool alone = at && !after(reader, at); at; at = after(reader, at))
        read_page(reader, at, at, alone);
    for (at = first_of(reader, meta, "frameTags"); at; at = after(reader, at))
        read_tag(reader, at);
    at = first_in(reader, typed(reader, member(reader, root, "animations"), JSON_OBJECT));
    for (; at; at = after(reader, at))
        read_listed(reader, at);
    for (at = first_of(reader, meta, "slices"); at; at = after(reader, at))
        read_slice(reader, at);
    for (at = first_of(reader, meta, "related_multi_packs"); at; at = after(reader, at))
        note_pack(reader, at);
}

// The frames get the names that an export would give them.
static void place_frames(Sheet *sheet, const char *path, Size size) {
    const char *file = base_name(path), *dot = strrchr(file, '.');
    int title_size = (int)(dot ? (size_t)(dot - file) : strlen(file));
    int columns = aseprite_grid(size, sheet->frames.count).width;
    Text name = {0};
    for (int i = 0; i < (int)sheet->frames.count; i++) {
        text_clear(&name);
        text_format(&name, "%.*s %d%s", title_size, file, i, file + title_size);
        strings_add(&sheet->names, sheet->frames.count > 1 ? text_string(&name) : file);
        SheetFrame *frame = &sheet->frames.items[i];
        frame->name = *array_last(&sheet->names);
        frame->source = frame->packed = (Rect){0, 0, size.width, size.height};
        frame->packed.x = i % columns * size.width;
        frame->packed.y = (int)MIN((int64_t)(i / columns) * size.height, INT32_MAX / 2);
        frame->layout.pivot = (Point){0.5, 0.5};
    }
    array_free(&name);
}

static bool read_aseprite(Sheet *sheet, const char *path, const Text *file, Error *error) {
    Aseprite sprite = {0};
    bool ok = aseprite_parse(&sprite, file, error);
    *sheet = sprite.sheet;
    sprite.sheet = (Sheet){0};
    if (ok)
        place_frames(sheet, path, sprite.size);
    aseprite_free(&sprite);
    strings_add(&sheet->pictures, path);
    sheet->scale = 1;
    sheet->every_frame = true;
    return ok || error_prefix(error, "%s", path);
}

static bool read_pack(Reader *reader, const char *path, Text *text) {
    if (!reader->files.read(path, text, reader->error))
        return false;
    if (reader->packs.count == 1 && aseprite_recognise(text))
        return read_aseprite(reader->sheet, path, text, reader->error);
    if (text->count > SHEET_MAX_BYTES)
        return error_set(reader->error, "%s: a sheet may have at most %d bytes", path,
                         SHEET_MAX_BYTES);
    if (string_ends_with(path, ".png") || string_ends_with(path, ".ase") ||
        string_ends_with(path, ".aseprite") || string_ends_with(path, ".tps"))
        return error_set(reader->error, "%s: expected the JSON file exported with a sheet", path);
    if (!json_parse(&reader->json, path, text_string(text), text->count, reader->error))
        return false;
    read_document(reader, reader->json.root);
    json_free(&reader->json);
    return !reader->failed;
}

bool sheet_read(Sheet *sheet, const char *path, SheetFiles files, Error *error) {
    Reader reader = {.sheet = sheet, .files = files, .error = error};
    Text text = {0};
    sheet->scale = 1;
    strings_add(&reader.packs, path);
    bool ok = true;
    for (size_t i = 0; ok && i < reader.packs.count; i++)
        ok = read_pack(&reader, reader.packs.items[i], &text);
    array_free(&text);
    strings_free(&reader.packs);
    return ok && (sheet->frames.count || error_set(error, "%s: the sheet has no frames", path));
}

void sheet_free(Sheet *sheet) {
    strings_free(&sheet->pictures);
    strings_free(&sheet->listed);
    strings_free(&sheet->names);
    array_free(&sheet->frames);
    array_free(&sheet->tags);
    array_free(&sheet->keys);
}
