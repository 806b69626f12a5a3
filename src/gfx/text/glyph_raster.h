// Rasterises the glyphs of a typeface, with the code that fills shapes. The pixels depend only on
// the font file.
#pragma once

#include "asset/font/typeface.h"
#include "gfx/shape/coverage.h"

// Scratch memory.
typedef struct GlyphRaster {
    Coverage *coverage;
    Contours contours;
} GlyphRaster;

// A height at which many letters have a horizontal edge, in ems from the baseline. Round letters
// reach a little further, to `overshoot`.
typedef struct AlignmentZone {
    double flat, overshoot;
} AlignmentZone;

enum { MAX_ALIGNMENT_ZONES = 4 };

// From the top down.
typedef struct AlignmentZones {
    AlignmentZone items[MAX_ALIGNMENT_ZONES];
    int count;
} AlignmentZones;

// Measured from its Latin letters.
AlignmentZones glyph_raster_zones(Typeface *typeface);

// Lengths are pixels.
typedef struct GlyphStyle {
    double size;
    double outline;              // above 0, the glyph is a white shape that much larger
    double shift;                // to the right
    const AlignmentZones *zones; // to move to whole pixels; NULL for no hinting
} GlyphStyle;

// A glyph that is absurdly large comes out as a blank missing one does: a box.
GlyphArt glyph_rasterise(GlyphRaster *raster, Typeface *typeface, uint32_t glyph, GlyphStyle style);
