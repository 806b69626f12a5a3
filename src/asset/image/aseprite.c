#include "asset/image/aseprite.h"

enum { FILE_MAGIC = 0xa5e0, FRAME_MAGIC = 0xf1fa, HEADER_BYTES = 128, DEFLATE_MAX_RATIO = 1032 };

enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_SIX_BIT_PALETTE = 0x000b,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_USER_DATA = 0x2020,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023,
};

typedef struct AsepriteParser {
    Aseprite *sprite;
    size_t frame, frame_count;
    bool has_opacity, has_new_palette;
    bool hidden[ASEPRITE_MAX_DEPTH + 1]; // of the latest layer at each depth
    Map tileset_numbers;
    size_t keys_awaiting_data; // those of the slice in the chunk before
    Error *error;
} AsepriteParser;

static const char *read_name(AsepriteParser *parser, ByteReader *chunk) {
    ByteReader bytes = read_bytes(chunk, read_u16(chunk));
    char *name = memory_zeroed(bytes.left + 1, 1);
    memcpy(name, bytes.at, bytes.left);
    return *array_push(&parser->sprite->sheet.names) = name;
}

static Size read_size(ByteReader *chunk) {
    int width = read_u16(chunk);
    return (Size){width, read_u16(chunk)};
}

static void set_color(AsepriteParser *parser, size_t index, uint32_t color) {
    if (index <= UINT8_MAX)
        *array_push(&parser->sprite->colors) = (AsepriteColor){parser->frame, index, color};
}

static uint32_t read_rgb(ByteReader *chunk) {
    uint32_t red = read_u8(chunk), green = read_u8(chunk);
    return red << 16 | green << 8 | read_u8(chunk);
}

static void read_old_palette(AsepriteParser *parser, ByteReader *chunk, bool six_bits) {
    size_t first = 0;
    for (int packets = read_u16(chunk); packets > 0 && !chunk->overrun; packets--) {
        first += read_u8(chunk);
        int count = read_u8(chunk);
        for (int i = 0; i < (count ? count : 256); i++) {
            uint32_t rgb = read_rgb(chunk);
            if (six_bits)
                rgb = (rgb << 2 & 0xfcfcfc) | (rgb >> 4 & 0x030303);
            set_color(parser, first + i, 0xff000000 | rgb);
        }
    }
}

static void read_palette(AsepriteParser *parser, ByteReader *chunk) {
    read_u32(chunk);
    uint64_t first = read_u32(chunk), last = read_u32(chunk);
    read_bytes(chunk, 8);
    for (uint64_t index = first; index <= last && !chunk->overrun; index++) {
        bool has_name = read_u16(chunk) & 1;
        uint32_t rgb = read_rgb(chunk);
        set_color(parser, index, (uint32_t)read_u8(chunk) << 24 | rgb);
        if (has_name)
            read_bytes(chunk, read_u16(chunk)); // its name
    }
    parser->has_new_palette = true;
}

static bool read_layer(AsepriteParser *parser, ByteReader *chunk) {
    enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64, GROUP = 1, TILEMAP = 2 };
    Aseprite *sprite = parser->sprite;
    int flags = read_u16(chunk), type = read_u16(chunk), depth = read_u16(chunk);
    read_size(chunk);
    int blend = read_u16(chunk), opacity = read_u8(chunk);
    read_bytes(chunk, 3);
    const char *name = read_name(parser, chunk);
    depth = MIN(depth, sprite->layers.count ? array_last(&sprite->layers)->depth + 1 : 0);
    if (depth > ASEPRITE_MAX_DEPTH)
        return error_set(parser->error, "groups may nest at most %d deep", ASEPRITE_MAX_DEPTH);
    parser->hidden[depth] = !(flags & VISIBLE) || (depth && parser->hidden[depth - 1]);
    AsepriteLayer layer = {
        .depth = depth,
        .shown = !parser->hidden[depth] && !(flags & REFERENCE) && type <= TILEMAP,
        .is_group = type == GROUP,
        .is_background = flags & BACKGROUND,
        .is_tilemap = type == TILEMAP,
        .opacity = 255,
    };
    if (layer.shown && !layer.is_background && (!layer.is_group || sprite->composes_groups)) {
        if (blend >= ASEPRITE_BLEND_COUNT)
            return error_set(parser->error, "the layer \"%s\" has the unknown blend mode %d", name,
                             blend);
        layer.blend = (AsepriteBlend)blend;
        layer.opacity = parser->has_opacity ? opacity : 255;
    }
    if (layer.shown && layer.is_tilemap) {
        uint32_t number = map_get(&parser->tileset_numbers, read_u32(chunk));
        if (!number)
            return error_set(parser->error, "the tileset of the layer \"%s\" is not in the file",
                             name);
        layer.tileset = number - 1;
    }
    *array_push(&sprite->layers) = layer;
    return true;
}

// Takes the rest of the chunk. A size that its bytes cannot hold is refused before it is allocated.
static bool read_data(AsepriteParser *parser, ByteReader *chunk, double size, AsepriteData *data) {
    data->bytes = read_bytes(chunk, chunk->left);
    double most = (double)data->bytes.left * (data->compressed ? DEFLATE_MAX_RATIO : 1);
    if (size > fmin(most, ASEPRITE_MAX_PIXELS))
        return error_set(parser->error, "%zu bytes do not hold the %.0f of its pixels",
                         data->bytes.left, size);
    data->size = (size_t)size;
    return true;
}

static bool read_tileset(AsepriteParser *parser, ByteReader *chunk) {
    enum { EXTERNAL = 1, EMBEDDED = 2, ZERO_IS_EMPTY = 4 };
    Aseprite *sprite = parser->sprite;
    uint32_t id = read_u32(chunk), flags = read_u32(chunk), count = read_u32(chunk);
    AsepriteTileset tileset = {
        read_size(chunk), count, flags & ZERO_IS_EMPTY, {.compressed = true}};
    read_bytes(chunk, 16);
    read_bytes(chunk, read_u16(chunk)); // its name
    if (!(flags & EMBEDDED))
        return true;
    if (!tileset.tile.width || !tileset.tile.height)
        return error_set(parser->error, "a tileset's tiles have no size");
    read_bytes(chunk, (flags & EXTERNAL ? 8 : 0) + (count ? 4 : 0));
    double size = (double)tileset.tile.width * tileset.tile.height * count * sprite->pixel_bytes;
    if (!read_data(parser, chunk, size, &tileset.data))
        return false;
    *array_push(&sprite->tilesets) = tileset;
    map_set(&parser->tileset_numbers, id, (uint32_t)sprite->tilesets.count);
    return true;
}

static uint64_t cel_key(size_t frame, size_t layer) {
    return (uint64_t)frame << 32 | layer;
}

const AsepriteCel *aseprite_cel(const Aseprite *sprite, size_t frame, size_t layer) {
    uint32_t number = map_get(&sprite->cel_numbers, cel_key(frame, layer));
    return number ? &sprite->cels.items[number - 1] : NULL;
}

static bool read_cel_contents(AsepriteParser *parser, ByteReader *chunk, bool tilemap,
                              AsepriteCel *cel) {
    cel->size = read_size(chunk);
    if (tilemap) {
        int bits = read_u16(chunk);
        if (bits != 32)
            return error_set(parser->error, "a tilemap has %d bits a tile, expected 32", bits);
        cel->tile_mask = read_u32(chunk);
        cel->flip_x = read_u32(chunk);
        cel->flip_y = read_u32(chunk);
        cel->flip_diagonal = read_u32(chunk);
        read_bytes(chunk, 10);
    }
    double count = (double)cel->size.width * cel->size.height;
    return read_data(parser, chunk, count * (tilemap ? 4 : parser->sprite->pixel_bytes),
                     &cel->data);
}

static bool read_cel(AsepriteParser *parser, ByteReader *chunk) {
    enum { RAW, LINKED, COMPRESSED, TILEMAP };
    Aseprite *sprite = parser->sprite;
    size_t layer = read_u16(chunk);
    int x = (int16_t)read_u16(chunk), y = (int16_t)read_u16(chunk), opacity = read_u8(chunk);
    int type = read_u16(chunk), z_index = (int16_t)read_u16(chunk);
    read_bytes(chunk, 5);
    if (layer >= sprite->layers.count)
        return error_set(parser->error, "a cel is on layer %zu of %zu", layer + 1,
                         sprite->layers.count);
    const AsepriteLayer *owner = &sprite->layers.items[layer];
    if (!owner->shown || owner->is_group)
        return true;
    AsepriteCel cel = {.data.compressed = type != RAW};
    if (type == LINKED) {
        const AsepriteCel *original = aseprite_cel(sprite, read_u16(chunk), layer);
        if (!original)
            return true;
        cel = *original;
    } else if (type > TILEMAP || (type == TILEMAP) != owner->is_tilemap) {
        return error_set(parser->error, "layer %zu cannot have a cel of type %d", layer + 1, type);
    } else if (!read_cel_contents(parser, chunk, type == TILEMAP, &cel)) {
        return false;
    }
    cel.x = x, cel.y = y, cel.opacity = opacity, cel.z_index = z_index;
    *array_push(&sprite->cels) = cel;
    map_set(&sprite->cel_numbers, cel_key(parser->frame, layer), (uint32_t)sprite->cels.count);
    return true;
}

static void read_tags(AsepriteParser *parser, ByteReader *chunk) {
    int count = read_u16(chunk);
    read_bytes(chunk, 8);
    for (int i = 0; i < count && !chunk->overrun; i++) {
        size_t from = read_u16(chunk), to = read_u16(chunk);
        int direction = read_u8(chunk), repeats = read_u16(chunk);
        read_bytes(chunk, 10);
        const char *name = read_name(parser, chunk);
        to = MIN(to, parser->frame_count - 1);
        if (from <= to)
            *array_push(&parser->sprite->sheet.tags) = (SheetTag){
                .name = name,
                .direction = SHEET_DIRECTIONS[direction < SHEET_DIRECTION_COUNT ? direction : 0],
                .first = from,
                .count = to - from + 1,
                .repeats = repeats,
            };
    }
}

static int read_coordinate(ByteReader *chunk) {
    int value = (int32_t)read_u32(chunk);
    return CLAMP(value, -SHEET_MAX_SIDE_PX, SHEET_MAX_SIDE_PX);
}

static Rect read_rect(ByteReader *chunk) {
    int x = read_coordinate(chunk), y = read_coordinate(chunk), width = read_coordinate(chunk);
    return (Rect){x, y, width, read_coordinate(chunk)};
}

static void read_slice(AsepriteParser *parser, ByteReader *chunk) {
    enum { HAS_CENTER = 1, HAS_PIVOT = 2 };
    uint32_t count = read_u32(chunk), flags = read_u32(chunk);
    read_u32(chunk);
    SheetKey key = {.name = read_name(parser, chunk)};
    for (uint32_t i = 0; i < count && !chunk->overrun; i++) {
        uint32_t frame = read_u32(chunk);
        key.frame = (int)MIN(frame, SHEET_MAX_FRAMES);
        key.bounds = read_rect(chunk);
        Rect center = flags & HAS_CENTER ? read_rect(chunk) : (Rect){0};
        Point pivot = {key.bounds.width / 2.0, key.bounds.height / 2.0};
        if (flags & HAS_PIVOT) {
            pivot.x = read_coordinate(chunk);
            pivot.y = read_coordinate(chunk);
        }
        key.layout = sheet_slice_layout(key.bounds, center, pivot);
        *array_push(&parser->sprite->sheet.keys) = key;
        parser->keys_awaiting_data++;
    }
}

static void read_user_data(AsepriteParser *parser, ByteReader *chunk, size_t key_count) {
    Sheet *sheet = &parser->sprite->sheet;
    const char *text = key_count && read_u32(chunk) & 1 ? read_name(parser, chunk) : NULL;
    for (size_t i = sheet->keys.count - key_count; i < sheet->keys.count; i++)
        sheet->keys.items[i].data = text;
}

static bool read_chunk(AsepriteParser *parser, ByteReader *chunk) {
    size_t key_count = parser->keys_awaiting_data;
    parser->keys_awaiting_data = 0;
    int type = read_u16(chunk);
    switch (type) {
    case CHUNK_LAYER: return read_layer(parser, chunk);
    case CHUNK_CEL: return read_cel(parser, chunk);
    case CHUNK_TILESET: return read_tileset(parser, chunk);
    case CHUNK_PALETTE: read_palette(parser, chunk); break;
    case CHUNK_TAGS: read_tags(parser, chunk); break;
    case CHUNK_SLICE: read_slice(parser, chunk); break;
    case CHUNK_USER_DATA: read_user_data(parser, chunk, key_count); break;
    default:
        if ((type == CHUNK_OLD_PALETTE || type == CHUNK_SIX_BIT_PALETTE) &&
            !parser->has_new_palette)
            read_old_palette(parser, chunk, type == CHUNK_SIX_BIT_PALETTE);
    }
    return true;
}

// A frame or a chunk, whose size counts itself.
static ByteReader read_block(ByteReader *reader) {
    uint32_t size = read_u32(reader);
    return read_bytes(reader, MAX(size, 4) - 4);
}

static bool read_frame(AsepriteParser *parser, ByteReader *frame, int usual_milliseconds) {
    if (read_u16(frame) != FRAME_MAGIC)
        return error_set(parser->error, "the file is damaged or cut short");
    uint32_t old_count = read_u16(frame);
    int milliseconds = read_u16(frame);
    read_u16(frame);
    uint32_t count = read_u32(frame);
    *array_push(&parser->sprite->sheet.frames) =
        (SheetFrame){.seconds = (milliseconds ? milliseconds : usual_milliseconds) / 1000.0};
    for (uint32_t i = 0; i < (count ? count : old_count); i++) {
        ByteReader chunk = read_block(frame);
        bool ok = read_chunk(parser, &chunk);
        if (chunk.overrun)
            return error_set(parser->error, "chunk %u is cut short", i + 1);
        if (!ok)
            return error_prefix(parser->error, "chunk %u", i + 1);
    }
    return true;
}

bool aseprite_recognise(const Text *file) {
    ByteReader reader = byte_reader(file);
    uint32_t size = read_u32(&reader);
    // A JPEG's first segment may be as long as the magic number says.
    return read_u16(&reader) == FILE_MAGIC &&
           (size == file->count || (size & 0xffffff) != 0xffd8ff);
}

bool aseprite_parse(Aseprite *sprite, const Text *file, Error *error) {
    enum { HAS_OPACITY = 1, COMPOSES_GROUPS = 2 };
    ByteReader reader = byte_reader(file), header = read_bytes(&reader, HEADER_BYTES);
    read_bytes(&header, 6);
    AsepriteParser parser = {.sprite = sprite, .frame_count = read_u16(&header), .error = error};
    sprite->size = read_size(&header);
    int bits = read_u16(&header);
    uint32_t flags = read_u32(&header);
    int milliseconds = read_u16(&header);
    read_bytes(&header, 8);
    sprite->transparent_index = read_u8(&header);
    sprite->pixel_bytes = bits / 8;
    sprite->composes_groups = flags & COMPOSES_GROUPS;
    parser.has_opacity = flags & HAS_OPACITY;
    if (!parser.frame_count || !sprite->size.width || !sprite->size.height ||
        (bits != 8 && bits != 16 && bits != 32))
        return error_set(error, "the header is damaged or cut short");
    bool ok = true;
    for (; ok && parser.frame < parser.frame_count; parser.frame++) {
        ByteReader frame = read_block(&reader);
        ok = read_frame(&parser, &frame, milliseconds) ||
             error_prefix(error, "frame %zu", parser.frame + 1);
    }
    map_free(&parser.tileset_numbers);
    return ok;
}

void aseprite_free(Aseprite *sprite) {
    array_free(&sprite->layers);
    array_free(&sprite->cels);
    map_free(&sprite->cel_numbers);
    array_free(&sprite->tilesets);
    array_free(&sprite->colors);
    sheet_free(&sprite->sheet);
}
