// Sprite sheets, nine-slices and animation.
#include "asset/image/sheet_file.h"
#include "gfx/image/subimage.h"
#include "platform/files.h"
#include "scene/components/animation.h"
#include "script/host.h"

#define SHEET_HANDLE "moth.sheet"
#define TRACK_HANDLE "moth.track"

typedef struct NamedNumber {
    const char *name;
    double number;
} NamedNumber;

// Adds a table with a name and numbers to the list on top of the stack, and leaves it there too.
// `fields` ends with a NULL name.
static void push_record(lua_State *L, size_t index, const char *name, const NamedNumber *fields) {
    lua_createtable(L, 0, 16);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "name");
    for (; fields->name; fields++) {
        vm_push_number(L, fields->number);
        lua_setfield(L, -2, fields->name);
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, (int)index + 1);
}

#define RECT_FIELDS(rect)                                                                          \
    {"x", (rect).x}, {"y", (rect).y}, {"width", (rect).width}, {                                   \
        "height", (rect).height                                                                    \
    }
#define LAYOUT_FIELDS(layout)                                                                      \
    {"pivot_x", (layout).pivot.x}, {"pivot_y", (layout).pivot.y}, {"left", (layout).borders.left}, \
        {"top", (layout).borders.top}, {"right", (layout).borders.right}, {                        \
        "bottom", (layout).borders.bottom                                                          \
    }

static void push_frames(lua_State *L, const Sheet *sheet) {
    lua_newtable(L);
    for (size_t i = 0; i < sheet->frames.count; i++) {
        const SheetFrame *frame = &sheet->frames.items[i];
        push_record(L, i, frame->name,
                    (NamedNumber[]){RECT_FIELDS(frame->packed),
                                    LAYOUT_FIELDS(frame->layout),
                                    {"picture", (double)frame->picture + 1},
                                    {"rotated", frame->rotated},
                                    {"source_x", frame->source.x},
                                    {"source_y", frame->source.y},
                                    {"source_width", frame->source.width},
                                    {"source_height", frame->source.height},
                                    {"seconds", frame->seconds},
                                    {0}});
        lua_pop(L, 1);
    }
}

static void push_tags(lua_State *L, const Sheet *sheet) {
    lua_newtable(L);
    for (size_t i = 0; i < sheet->tags.count; i++) {
        const SheetTag *tag = &sheet->tags.items[i];
        push_record(L, i, tag->name,
                    (NamedNumber[]){{"first", (double)tag->first + 1},
                                    {"count", (double)tag->count},
                                    {"repeats", tag->repeats},
                                    {0}});
        lua_pushstring(L, tag->direction);
        lua_setfield(L, -2, "direction");
        if (tag->by_name) {
            host_push_strings(L, sheet->listed.items + tag->first, tag->count);
            lua_setfield(L, -2, "names");
        }
        lua_pop(L, 1);
    }
}

static void push_keys(lua_State *L, const Sheet *sheet) {
    lua_newtable(L);
    for (size_t i = 0; i < sheet->keys.count; i++) {
        const SheetKey *key = &sheet->keys.items[i];
        push_record(L, i, key->name,
                    (NamedNumber[]){RECT_FIELDS(key->bounds),
                                    LAYOUT_FIELDS(key->layout),
                                    {"frame", key->frame + 1},
                                    {0}});
        lua_pushstring(L, key->data);
        lua_setfield(L, -2, "data");
        lua_pop(L, 1);
    }
}

static int free_sheet(lua_State *L) {
    sheet_free(lua_touserdata(L, 1));
    return 0;
}

// (clean path) gives pictures, frames, tags, keys, scale, every frame.
static int read_sheet(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Sheet *sheet = lua_newuserdata(L, sizeof *sheet);
    *sheet = (Sheet){0};
    luaL_setmetatable(L, SHEET_HANDLE);
    if (!sheet_read(sheet, path, (SheetFiles){files_read, files_exists},
                    &host_of(L)->script->error)) {
        sheet_free(sheet);
        return host_return_error(L);
    }
    host_push_strings(L, sheet->pictures.items, sheet->pictures.count);
    push_frames(L, sheet);
    push_tags(L, sheet);
    push_keys(L, sheet);
    vm_push_number(L, sheet->scale);
    lua_pushboolean(L, sheet->every_frame);
    sheet_free(sheet);
    return 6;
}

// These three finish an image that has just been cut.
void fast_untrim_image(Host *host, ImageId id, int x, int y, int width, int height, bool rotated) {
    subimage_untrim(images_edit(host->script->images, id), (Rect){x, y, width, height}, rotated);
}

void fast_pivot_image(Host *host, ImageId id, double x, double y) {
    images_edit(host->script->images, id)->pivot = (Point){x, y};
}

// It takes the pivot of `like`.
void fast_slice_image(Host *host, ImageId id, ImageId like, int left, int top, int right,
                      int bottom) {
    Image *image = images_edit(host->script->images, id);
    image->pivot = images_table(host->script->images)[like].pivot;
    image->borders = (Borders){left, top, right, bottom};
}

static int release_track(lua_State *L) {
    Track **handle = lua_touserdata(L, 1);
    if (*handle)
        track_release(*handle);
    return 0;
}

// (image ids, seconds, reversed, pingpong, passes) gives a handle and its length in seconds.
static int create_track(lua_State *L) {
    size_t count = lua_rawlen(L, 1);
    TrackFrame *frames = lua_newuserdata(L, count * sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (int)i + 1);
        lua_rawgeti(L, 2, (int)i + 1);
        frames[i] = (TrackFrame){(ImageId)lua_tonumber(L, -2), lua_tonumber(L, -1)};
        lua_pop(L, 2);
    }
    TrackOrder order = {lua_toboolean(L, 3), lua_toboolean(L, 4), (int)lua_tonumber(L, 5)};
    Track **handle = lua_newuserdata(L, sizeof(Track *));
    *handle = NULL;
    luaL_setmetatable(L, TRACK_HANDLE);
    *handle = track_create(host_of(L)->script->images, frames, count, order);
    vm_push_number(L, track_seconds(*handle));
    return 2;
}

// (slot, track, speed)
static int play_track(lua_State *L) {
    animation_play(host_of(L)->scene, (Slot)lua_tonumber(L, 1), *(Track **)lua_touserdata(L, 2),
                   lua_tonumber(L, 3));
    return 0;
}

double fast_playback_state(Host *host, Slot slot, PlaybackQuestion question) {
    Playback playback = animation_playback(host->scene, slot);
    if (question == PLAYBACK_FRAME)
        return playback.frame + 1;
    return question == PLAYBACK_SPEED ? playback.speed : playback.ended;
}

void fast_set_playback_speed(Host *host, Slot slot, double speed) {
    animation_set_speed(host->scene, slot, speed);
}

// Frame 0 stands for the start.
void fast_restart_playback(Host *host, Slot slot, uint32_t frame) {
    animation_restart(host->scene, slot, frame - 1);
}

Slot fast_next_ended(Host *host) {
    return animation_next_ended(host->scene);
}

void bind_sheets(lua_State *L, Host *host) {
    host_add_handle(L, host, SHEET_HANDLE, free_sheet);
    host_add_handle(L, host, TRACK_HANDLE, release_track);
    static const luaL_Reg FUNCTIONS[] = {
        {"read_sheet", read_sheet},
        {"create_track", create_track},
        {"play_track", play_track},
        {0},
    };
    host_add(L, host, FUNCTIONS);
}
