// Makes one picture of a glyph from another. Each replaces `art`, and leaves a blank one alone.
#pragma once

#include "asset/font/glyph.h"

// Cuts or extends it to a rectangle of its own pixels. This one also takes a blank.
void art_reframe(GlyphArt *art, Rect rect);
// Drops the clear rows and columns around it.
void art_trim(GlyphArt *art);
void art_pad(GlyphArt *art, int margin);
// Scales it about the pen, onto whole pixels. Each takes the mean of what it covers, so squares
// stay sharp when they grow and thin lines stay when they shrink.
void art_resample(GlyphArt *art, double scale);
// Gives a white shape that is larger by `radius` all round.
void art_grow_round(GlyphArt *art, double radius);
void art_grow_square(GlyphArt *art, int radius);

// The shape that a distance field stands for, `scale` times as large. `middle` is as a
// BitmapFont's.
void art_from_field(GlyphArt *art, double range, double middle, int scale);
// A distance field, `scale` times smaller, of the shape once it has grown by `radius`. That and
// `range` are in the field's texels.
void art_to_field(GlyphArt *art, double range, double radius, int scale);
