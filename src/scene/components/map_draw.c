// Draws the part of a map that is in view, in the order in which Tiled does.
#include "scene/components/map.h"
#include "scene/node.h"

// One layer being drawn.
typedef struct LayerPainter {
    SceneMap *map;
    const MapLayer *layer;
    DrawContext ctx; // in the layer's pixels
    Paint paint;
    Bounds view; // in the layer's pixels
    double milliseconds;
    bool sorts_by_y;
    Affine to_world;
    const Cells *cells; // the layer's tiles, or its values
} LayerPainter;

static const Image *image_or_white(const SceneMap *map, ImageId id) {
    return id ? &images_table(map->images)[id] : images_white(map->images);
}

static void draw_picture(LayerPainter *painter, const Tile *tile, const Affine *place,
                         Paint paint) {
    SceneMap *map = painter->map;
    ImageId id = map->tile_images.items[tile - map->model.tiles.items];
    if (!id)
        paint.color = color_multiply(paint.color, tile->color);
    gfx_image(&painter->ctx, image_or_white(map, id), place, paint);
}

static void stand_at(LayerPainter *painter, Point foot) {
    if (painter->sorts_by_y)
        painter->ctx.key.words[KEY_GROUP] = y_key(affine_apply(&painter->to_world, foot).y);
}

static void draw_cell(LayerPainter *painter, uint32_t cell, int column, int row) {
    const TileMap *model = &painter->map->model;
    const MapLayer *layer = painter->layer;
    const Tile *tile = painter->cells == &layer->values ? tilemap_value_tile(model, layer, cell)
                                                        : tilemap_tile(model, cell);
    if (!tile)
        return;
    const Tileset *tileset = &model->tilesets.items[tile->tileset];
    const Tile *shown = tile;
    Affine place = {{1, 0}, {0, 1}, {tileset->offset.x, tileset->offset.y - tile->source.height}};
    if (cell & CELL_FLIPS || tile->frame_count || tileset->fits_cell) { // most need none of this
        shown = tilemap_frame(model, tile, painter->milliseconds);
        place = tilemap_place(model, shown, cell, tilemap_box(model, layer, tile));
    }
    Point corner = tile_grid_corner(&layer->grid, column, row);
    Size size = layer->grid.cell;
    place.origin.x += corner.x;
    place.origin.y += corner.y + size.height;
    // Whoever stands in a square cell is behind its tile. Other cells interlock, so there the
    // middle decides.
    double depth = layer->grid.orientation == ORTHOGONAL ? 1 : 0.5;
    stand_at(painter, (Point){corner.x + size.width / 2.0, corner.y + size.height * depth});
    draw_picture(painter, shown, &place, painter->paint);
}

// How many steps can be taken from a line before they leave its block.
static int steps_in_block(int line, int step) {
    if (step == 0)
        return BLOCK_SIDE;
    return step > 0 ? (BLOCK_SIDE - 1 - cells_phase(line)) / step : cells_phase(line) / -step;
}

// Draws `count` cells in a straight line, passing over empty blocks.
static void draw_run(LayerPainter *painter, int column, int row, int across, int down, int count) {
    while (count > 0) {
        int length = 1 + MIN(steps_in_block(column, across), steps_in_block(row, down));
        length = MIN(length, count);
        const uint32_t *cells = cells_find(painter->cells, column, row);
        for (int i = 0; cells && i < length; i++) {
            uint32_t cell = cells[i * (down * BLOCK_SIDE + across)];
            if (cell && !(cell & CELL_PLACED))
                draw_cell(painter, cell, column + i * across, row + i * down);
        }
        column += length * across;
        row += length * down;
        count -= length;
    }
}

// Whole numbers from `first` to `last`.
typedef struct IntRange {
    int first, last;
} IntRange;

// The n within `limits` for which n * pitch is from `low` to `high`.
static IntRange multiples(double low, double high, double pitch, IntRange limits) {
    return (IntRange){(int)CLAMP(ceil(low / pitch), limits.first, limits.last + 1),
                      (int)CLAMP(floor(high / pitch), limits.first - 1, limits.last)};
}

// `corners` holds the top-left corner of the box of every cell that can show.
static void draw_rows(LayerPainter *painter, Bounds corners, IntRange columns, IntRange rows) {
    const TileMap *model = &painter->map->model;
    const TileGrid *grid = &painter->layer->grid;
    Point pitch = tile_grid_pitch(grid);
    bool by_columns = tile_grid_staggers(grid) && grid->shifts_columns;
    if (by_columns)
        corners.top -= pitch.y / 2;
    else if (tile_grid_staggers(grid))
        corners.left -= pitch.x / 2;
    columns = multiples(corners.left, corners.right, pitch.x, columns);
    rows = multiples(corners.top, corners.bottom, pitch.y, rows);
    int count = columns.last - columns.first + 1;
    for (int i = 0; i <= rows.last - rows.first; i++) {
        int row = model->draws_upward ? rows.last - i : rows.first + i;
        if (by_columns) { // the higher cells of the row, then the lower ones
            int skip = tile_grid_shifts(grid, columns.first);
            draw_run(painter, columns.first + skip, row, 2, 0, (count + 1 - skip) / 2);
            draw_run(painter, columns.first + !skip, row, 2, 0, (count + skip) / 2);
        } else if (model->draws_leftward) {
            draw_run(painter, columns.last, row, -1, 0, count);
        } else {
            draw_run(painter, columns.first, row, 1, 0, count);
        }
    }
}

// Cells that are level on the screen have the same sum of column and row, and cells above one
// another the same difference.
static void draw_diagonals(LayerPainter *painter, Bounds corners, IntRange columns, IntRange rows) {
    const TileGrid *grid = &painter->layer->grid;
    Point pitch = tile_grid_pitch(grid);
    double x = tile_grid_corner(grid, 0, 0).x;
    IntRange sums = multiples(corners.top, corners.bottom, pitch.y,
                              (IntRange){columns.first + rows.first, columns.last + rows.last});
    for (int sum = sums.first; sum <= sums.last; sum++) {
        IntRange limits = {MAX(columns.first, sum - rows.last),
                           MIN(columns.last, sum - rows.first)};
        double start = x - sum * pitch.x;
        IntRange run = multiples(corners.left - start, corners.right - start, 2 * pitch.x, limits);
        draw_run(painter, run.first, sum - run.first, 1, -1, run.last - run.first + 1);
    }
}

static void draw_cells(LayerPainter *painter, const Cells *cells) {
    const MapLayer *layer = painter->layer;
    if (cells->blocks.count == 0)
        return;
    painter->cells = cells;
    Bounds view = painter->view, reach = layer->reach;
    int height = layer->grid.cell.height;
    Bounds corners = {view.left - reach.right, view.top - reach.bottom - height,
                      view.right - reach.left, view.bottom - reach.top - height};
    IntRange columns = {cells->used.x, cells->used.x + cells->used.width - 1};
    IntRange rows = {cells->used.y, cells->used.y + cells->used.height - 1};
    if (layer->grid.orientation == ISOMETRIC)
        draw_diagonals(painter, corners, columns, rows);
    else
        draw_rows(painter, corners, columns, rows);
}

static void draw_placed_tile(LayerPainter *painter, const PlacedTile *placed) {
    const TileMap *model = &painter->map->model;
    if (placed->object >= 0
            ? !model->objects.items[placed->object].visible
            : !(cells_get(&painter->layer->cells, placed->column, placed->row) & CELL_PLACED))
        return;
    const Tile *tile = tilemap_tile(model, placed->cell);
    tile = tilemap_frame(model, tile, painter->milliseconds);
    Affine in_box = tilemap_place(model, tile, placed->cell, placed->size);
    Affine place = affine_multiply(&placed->place, &in_box);
    Paint paint = painter->paint;
    paint.alpha *= (float)placed->alpha;
    stand_at(painter, (Point){placed->place.origin.x, placed->foot_y});
    draw_picture(painter, tile, &place, paint);
}

static void draw_placed_tiles(LayerPainter *painter, const Grid *grid) {
    SceneMap *map = painter->map;
    if (painter->layer->placed_tiles.count == 0)
        return;
    map->found.count = 0;
    grid_find(grid, painter->view, &map->found);
    array_resize(&map->order, map->found.count);
    for (size_t i = 0; i < map->found.count; i++)
        map->order.items[i] = (SortItem){map->found.items[i], map->found.items[i]};
    sort_items(map->order.items, map->order.count, &map->scratch);
    for (size_t i = 0; i < map->order.count; i++)
        draw_placed_tile(painter, &painter->layer->placed_tiles.items[map->order.items[i].index]);
}

// Where the copy that holds `at` starts, if one starts at `origin`.
static double copy_start(double at, double origin, int period) {
    return origin + floor((at - origin) / period) * period;
}

// A quad's pattern begins at its corner. So that one can begin elsewhere, the context is clipped.
static void clip_to(DrawContext *ctx, Bounds bounds) {
    Bounds box = affine_bounds(&ctx->to_frame, bounds);
    int left = (int)CLAMP(quad_snap(box.left), 0, FRAME_MAX_SIZE);
    int top = (int)CLAMP(quad_snap(box.top), 0, FRAME_MAX_SIZE);
    int right = (int)CLAMP(quad_snap(box.right), 0, FRAME_MAX_SIZE);
    int bottom = (int)CLAMP(quad_snap(box.bottom), 0, FRAME_MAX_SIZE);
    ctx->clip = rect_intersect(ctx->clip, (Rect){left, top, right - left, bottom - top});
}

static void draw_pattern(LayerPainter *painter, const Image *image) {
    const MapLayer *layer = painter->layer;
    Bounds cover = layer->bounded ? layer->target : painter->view;
    if (layer->bounded)
        clip_to(&painter->ctx, cover);
    cover.left = copy_start(cover.left, layer->pattern_origin.x, layer->source.width);
    cover.top = copy_start(cover.top, layer->pattern_origin.y, layer->source.height);
    if (!rect_is_empty(painter->ctx.clip))
        gfx_picture(&painter->ctx, image, cover, painter->paint);
}

// Copy by copy, since an image that wraps does so both ways, and the filter would mix one of the
// strip's long edges into the other.
static void draw_strip(LayerPainter *painter, const Image *image) {
    const MapLayer *layer = painter->layer;
    bool across = layer->repeats_x;
    int period = across ? layer->source.width : layer->source.height;
    double start = copy_start(across ? painter->view.left : painter->view.top, 0, period);
    double length = (across ? painter->view.right : painter->view.bottom) - start;
    double step = MAX(period, length / FRAME_MAX_SIZE);
    Bounds copy = layer->target;
    for (int i = 0; i * step < length; i++) {
        *(across ? &copy.left : &copy.top) = start + i * step;
        *(across ? &copy.right : &copy.bottom) = start + (i + 1) * step;
        gfx_picture(&painter->ctx, image, copy, painter->paint);
    }
}

static void draw_image_layer(LayerPainter *painter, ImageId id) {
    const MapLayer *layer = painter->layer;
    if (rect_is_empty(layer->source))
        return;
    const Image *image = image_or_white(painter->map, id);
    if (layer->repeats_x && layer->repeats_y)
        draw_pattern(painter, image);
    else if (layer->repeats_x || layer->repeats_y)
        draw_strip(painter, image);
    else
        gfx_picture(&painter->ctx, image, layer->target, painter->paint);
}

// One drawing of a map component.
typedef struct MapDrawing {
    const MapComponent *component;
    const DrawContext *ctx;
    const DrawParams *look;
    Point corner; // of the map, in the context's space
    Point middle; // of the view, in the map's pixels
    bool sorts_by_y;
} MapDrawing;

static Affine layer_to_object(const MapDrawing *drawing, const MapLayer *layer, LayerStyle style) {
    Point at = {drawing->corner.x + style.offset.x, drawing->corner.y + style.offset.y};
    if (drawing->component->map->parallax) {
        at.x += (1 - style.parallax.x) * (drawing->middle.x - layer->parallax_origin.x);
        at.y += (1 - style.parallax.y) * (drawing->middle.y - layer->parallax_origin.y);
    }
    return affine_make(at, 0, layer->scale, layer->scale);
}

// The layer that an object names shows even if it, or a group around it, is hidden.
static bool shows(const MapComponent *component, int index) {
    const MapLayer *layers = component->map->model.layers.items;
    while (index != component->layer && layers[index].style.visible)
        index = layers[index].parent;
    return index == component->layer;
}

static void draw_layer(const MapDrawing *drawing, int index) {
    const MapComponent *component = drawing->component;
    SceneMap *map = component->map;
    const MapLayer *layer = &map->model.layers.items[index];
    LayerStyle style = tilemap_style(&map->model, layer);
    const double hair_ms = 1e-4; // ticks add up to a little under the whole millisecond
    LayerPainter painter = {.map = map,
                            .layer = layer,
                            .ctx = *drawing->ctx,
                            .paint = drawing->look->paint,
                            .milliseconds = component->seconds * 1000 + hair_ms,
                            .sorts_by_y = drawing->sorts_by_y};
    painter.paint.color = color_multiply(painter.paint.color, style.color);
    painter.paint.alpha = (float)style.alpha;
    if (style.blend)
        painter.paint.effects.blend = style.blend == MAP_BLEND_ADD ? BLEND_ADD : BLEND_MULTIPLY;

    Affine to_object = layer_to_object(drawing, layer, style);
    painter.ctx.to_frame = affine_multiply(&painter.ctx.to_frame, &to_object);
    gfx_snap(&painter.ctx, (Bounds){0}, 0);
    if (!shows(component, index) || style.alpha == 0 || !gfx_visible(&painter.ctx, &painter.view))
        return;
    if (painter.sorts_by_y) {
        Affine to_world = scene_to_world(component->scene, component->component.slot);
        painter.to_world = affine_multiply(&to_world, &to_object);
    }
    if (layer->type == MAP_IMAGE)
        draw_image_layer(&painter, map->layer_images.items[index]);
    if (layer->shows_values)
        draw_cells(&painter, &layer->values);
    draw_cells(&painter, &layer->cells);
    draw_placed_tiles(&painter, &map->placed_tile_grids[index]);
}

// One past the last of the layers that a component shows.
static size_t end_of_layers(const MapComponent *component) {
    const TileMap *model = &component->map->model;
    size_t end = component->layer + 1;
    while (end < model->layers.count && model->layers.items[end].parent >= component->layer)
        end++;
    return end;
}

void map_draw(Component *component, const DrawContext *ctx, const DrawParams *look) {
    const MapComponent *shown = (const MapComponent *)component;
    const Scene *scene = shown->scene;
    MapDrawing drawing = {shown, ctx, look, .corner = map_corner(&shown->map->model, &look->shape)};
    Affine from_frame;
    if (!affine_invert(&ctx->to_frame, &from_frame))
        return;
    Point scale = scene->traversal.frame_scale;
    Point middle = affine_apply(
        &from_frame, (Point){scene->size.width * scale.x / 2, scene->size.height * scale.y / 2});
    drawing.middle = (Point){middle.x - drawing.corner.x, middle.y - drawing.corner.y};
    drawing.sorts_by_y = ctx->sort == SORT_Y && shown->layer != ALL_LAYERS &&
                         !sorts_with_parent(&scene->nodes.items[component->slot]);
    for (size_t i = MAX(shown->layer, 0), end = end_of_layers(shown); i < end; i++)
        draw_layer(&drawing, (int)i);
}
