// The classes of the Tiled project that a map belongs to. No map names its project, so it is looked
// for when a class is first needed.
#pragma once

#include "asset/map/map_reader.h"

typedef enum ClassUse {
    USE_AS_PROPERTY,
    USE_AS_MAP,
    USE_AS_LAYER,
    USE_AS_OBJECT,
    USE_AS_TILE,
    USE_AS_TILESET,
} ClassUse;

// NULL if there is none of that name for that use. `from` is the element that names it.
TiledClass *tiled_find_class(MapReader *reader, Element from, const char *name, ClassUse use);
