#include "script/inspect.h"

#include "script/bodies.h"

size_t script_object_count(const Script *script) {
    return scene_object_count(newest_host(script)->scene);
}

size_t script_memory_bytes(const Script *script) {
    return (size_t)lua_gc(script->L, LUA_GCCOUNT, 0) * 1024;
}

const char *script_texture_path(const Script *script, uint32_t texture) {
    return images_path_in_texture(script->images, texture);
}

typedef struct Tracer {
    FigureVisitor *visit;
    void *context;
    const Collision *collision;
    Affine view;
} Tracer;

static void set_box(InspectedShape *figure, Bounds box) {
    const Point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    figure->corner_count = COUNT_OF(corners);
    memcpy(figure->corners, corners, sizeof corners);
}

static bool hand_over(const Tracer *tracer, InspectedShape *figure, const Affine *to_screen) {
    for (int i = 0; i < figure->corner_count; i++)
        figure->corners[i] = affine_apply(to_screen, figure->corners[i]);
    return tracer->visit(tracer->context, figure);
}

static bool trace_rectangle(void *tracer, const Affine *to_screen, Bounds rectangle) {
    InspectedShape figure = {.kind = FIGURE_RECTANGLE};
    set_box(&figure, rectangle);
    bool has_size = rectangle.right != rectangle.left || rectangle.bottom != rectangle.top;
    return (!has_size || hand_over(tracer, &figure, to_screen)) &&
           hand_over(tracer, &(InspectedShape){.kind = FIGURE_ORIGIN, .corner_count = 1},
                     to_screen);
}

void script_outline_objects(Script *script, double between, FigureVisitor *visit, void *context) {
    scene_inspect(newest_host(script)->scene, between, trace_rectangle,
                  &(Tracer){.visit = visit, .context = context});
}

static bool trace_solid(void *context, const Solid *solid) {
    const Tracer *tracer = context;
    InspectedShape figure = {.kind = body_is_sensor(tracer->collision, solid->body) ? FIGURE_SENSOR
                                     : solid->one_way                               ? FIGURE_ONE_WAY
                                     : solid->is_tile                               ? FIGURE_TILE
                                                                                    : FIGURE_BODY};
    ColliderShape shape = solid->shape;
    if (solid->corner_count) {
        figure.corner_count = solid->corner_count;
        memcpy(figure.corners, solid->corners, solid->corner_count * sizeof(Point));
    } else if (shape.radius > 0) {
        for (figure.corner_count = 0; figure.corner_count < FIGURE_MAX_CORNERS;) {
            double angle = 2 * PI * figure.corner_count / FIGURE_MAX_CORNERS;
            figure.corners[figure.corner_count++] =
                point_along((Point){shape.core.left, shape.core.top},
                            (Point){cos(angle), sin(angle)}, shape.radius);
        }
    } else {
        set_box(&figure, shape.core);
    }
    return hand_over(tracer, &figure, &tracer->view);
}

void script_outline_bodies(Script *script, double between, FigureVisitor *visit, void *context) {
    const Host *host = newest_host(script);
    Size size = script->setup.config->size;
    Tracer tracer = {visit, context, host->bodies->collision,
                     scene_inspect_view(host->scene, between)};
    Affine to_world;
    if (affine_invert(&tracer.view, &to_world))
        collision_visit(tracer.collision,
                        affine_bounds(&to_world, (Bounds){0, 0, size.width, size.height}),
                        trace_solid, &tracer);
}
