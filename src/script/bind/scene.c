// Objects, the camera, layers and drawing.
#include "platform/clock.h"
#include "scene/component.h"
#include "script/bodies.h"

static double add(Host *host) {
    return scene_add(host->scene);
}

static double drop(Host *host, double slot) {
    body_remove(host->bodies->collision, (Slot)slot);
    scene_remove(host->scene, (Slot)slot);
    return 0;
}

enum { LINE_BYTES = 64 };

// Asks for the memory of an object that a loop is about to reach. A table's fields are usually
// allocated right after it. A wrong or stale address does no harm.
static double prefetch(Host *host, double slot) {
    enum { LINES = 5 };
    if ((Slot)slot >= host->tables.count || !host->first_table)
        return 0;
    const char *table = host->first_table + (ptrdiff_t)host->tables.items[(Slot)slot] * LINE_BYTES;
    for (int line = 0; line < LINES; line++)
        __builtin_prefetch(table + line * LINE_BYTES);
    return 0;
}

static double prefetch_for_reading(Host *host, double slot) {
    scene_prefetch(host->scene, (Slot)slot);
    return prefetch(host, slot);
}

// (slots, count, objects) notes where the tables of the last `count` slots are.
static int locate(lua_State *L) {
    Host *host = host_of(L);
    int last = (int)lua_rawlen(L, 1);
    for (int i = last; i > 0 && i > last - lua_tonumber(L, 2); i--) {
        lua_rawgeti(L, 1, i);
        size_t slot = (size_t)lua_tonumber(L, -1);
        while (host->tables.count <= slot)
            *array_push(&host->tables) = 0;
        lua_rawget(L, 3);
        const char *table = lua_topointer(L, -1);
        if (!host->first_table)
            host->first_table = table;
        host->tables.items[slot] =
            (int32_t)((uintptr_t)table / LINE_BYTES - (uintptr_t)host->first_table / LINE_BYTES);
        lua_pop(L, 1);
    }
    return 0;
}

static double sweep(Host *host) {
    scene_sweep(host->scene);
    return 0;
}

static double place(Host *host, double slot, double x, double y) {
    scene_place(host->scene, (Slot)slot, (Point){x, y});
    return 0;
}

static double turn(Host *host, double slot, double rotation, double scale_x, double scale_y) {
    scene_turn(host->scene, (Slot)slot, rotation, scale_x, scale_y);
    return 0;
}

static double paint(Host *host, double slot, double color, double alpha, double flash_color,
                    double flash, double blend) {
    scene_paint(host->scene, (Slot)slot,
                (Paint){(uint32_t)color, (uint32_t)flash_color, (float)CLAMP(alpha, 0, 1),
                        (float)CLAMP(flash, 0, 1), (Blend)blend, 0});
    return 0;
}

static double shape(Host *host, double slot, double image, double width, double height,
                    double origin_x, double origin_y) {
    scene_shape(host->scene, (Slot)slot, (ImageId)image,
                (Shape){(float)width, (float)height, (float)origin_x, (float)origin_y});
    return 0;
}

static double arrange(Host *host, double slot, double parent, double layer, double order,
                      double flags) {
    scene_arrange(host->scene, (Slot)slot, (Slot)parent, (float)layer, order, (int)flags);
    return 0;
}

static double clear_component(Host *host, double slot, double kind) {
    scene_set_component(host->scene, (Slot)slot, (ComponentKind)kind, NULL);
    return 0;
}

static double advance_components(Host *host, double kind, double dt) {
    scene_advance(host->scene, (ComponentKind)kind, dt);
    return 0;
}

static double teleport(Host *host, double slot) {
    scene_teleport(host->scene, (Slot)slot);
    return 0;
}

// 0, or the culprit: as it is for a cycle, and negated for too deep a family.
static double check_parents(Host *host) {
    Slot culprit = NO_SLOT;
    ParentFault fault = scene_check_parents(host->scene, &culprit);
    return fault == PARENTS_TOO_DEEP ? -(double)culprit : culprit;
}

static double first_child(Host *host, double slot) {
    return scene_first_child(host->scene, (Slot)slot);
}

static double next_child(Host *host, double slot) {
    return scene_next_child(host->scene, (Slot)slot);
}

static double set_camera(Host *host, double x, double y, double zoom, double rotation,
                         double followed, double rigid) {
    scene_set_camera(host->scene, (Camera){{x, y}, zoom, rotation}, (Slot)followed, (int)rigid);
    return 0;
}

static double confine_camera(Host *host, double x, double y) {
    scene_confine_camera(host->scene, (Point){x, y});
    return 0;
}

static double teleport_camera(Host *host) {
    scene_teleport_camera(host->scene);
    return 0;
}

static double set_layer(Host *host, double layer, double sort, double parallax_x, double parallax_y,
                        double screen) {
    scene_set_layer(host->scene, (float)layer,
                    (LayerOptions){(LayerSort)sort, {parallax_x, parallax_y}, screen != 0});
    return 0;
}

// 0 outside a frame, 1 in moth.draw, and 2 in the draw callback of an object.
static double drawing(Host *host) {
    return scene_is_drawing(host->scene) + scene_is_traversing(host->scene);
}

static double pick(Host *host, double x, double y) {
    return scene_pick(host->scene, (Point){x, y});
}

// These two return 0 outside a frame.
static double draw_image(Host *host, double image, double x, double y) {
    if (!scene_is_drawing(host->scene))
        return 0;
    scene_draw_image(host->scene, (ImageId)image, (Point){x, y});
    return 1;
}

static double draw_scratch(Host *host) {
    if (!scene_is_drawing(host->scene))
        return 0;
    scene_draw_scratch(host->scene);
    return 1;
}

// (slot, x, y, backward): through an object's transform, or the camera's for slot 0.
static int transform(lua_State *L) {
    const Scene *scene = host_of(L)->scene;
    Slot slot = (Slot)lua_tonumber(L, 1);
    Affine forward = slot ? scene_to_world(scene, slot) : scene_camera_view(scene),
           chosen = forward;
    Point point = {lua_tonumber(L, 2), lua_tonumber(L, 3)};
    if (lua_toboolean(L, 4) && !affine_invert(&forward, &chosen))
        chosen = (Affine){0}; // an object of scale 0 has only its origin
    point = affine_apply(&chosen, point);
    vm_push_number(L, point.x + 0.0); // never -0
    vm_push_number(L, point.y + 0.0);
    return 2;
}

static int bounds(lua_State *L) {
    Bounds box = scene_bounds(host_of(L)->scene, (Slot)lua_tonumber(L, 1));
    vm_push_number(L, box.left + 0.0);
    vm_push_number(L, box.top + 0.0);
    vm_push_number(L, box.right - box.left);
    vm_push_number(L, box.bottom - box.top);
    return 4;
}

static void call_timed(lua_State *L, int arguments) {
    double *seconds = host_of(L)->script->callback_seconds;
    double start = seconds ? clock_seconds() : 0;
    lua_call(L, arguments, 0);
    if (seconds)
        *seconds += clock_seconds() - start;
}

static void draw_object(void *L, Slot slot) {
    lua_pushvalue(L, 5);
    lua_pushinteger(L, slot);
    call_timed(L, 1);
}

// (queue, width, height, between, draw_object, draw_on_top)
static int draw(lua_State *L) {
    Size frame = {(int)lua_tointeger(L, 2), (int)lua_tointeger(L, 3)};
    scene_draw(host_of(L)->scene, lua_touserdata(L, 1), frame, lua_tonumber(L, 4), draw_object, L);
    call_timed(L, 0);
    return 0;
}

void bind_scene(lua_State *L, Host *host) {
    static const FastFunction FAST_FUNCTIONS[] = {
        FAST(add, 0),
        FAST(drop, 1),
        FAST(sweep, 0),
        FAST(prefetch, 1),
        FAST(prefetch_for_reading, 1),
        FAST(place, 3),
        FAST(turn, 4),
        FAST(paint, 6),
        FAST(shape, 6),
        FAST(arrange, 5),
        FAST(clear_component, 2),
        FAST(advance_components, 2),
        FAST(teleport, 1),
        FAST(check_parents, 0),
        FAST(first_child, 1),
        FAST(next_child, 1),
        FAST(set_camera, 6),
        FAST(confine_camera, 2),
        FAST(teleport_camera, 0),
        FAST(set_layer, 5),
        FAST(drawing, 0),
        FAST(pick, 2),
        FAST(draw_image, 3),
        FAST(draw_scratch, 0),
        {0},
    };
    host_add_fast(L, FAST_FUNCTIONS);
    host_add(
        L, host,
        (luaL_Reg[]){
            {"transform", transform}, {"bounds", bounds}, {"locate", locate}, {"draw", draw}, {0}});
}
