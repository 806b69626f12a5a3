// Moth's own text, panels and lines, drawn over a game at the window's resolution. It needs no Lua
// state, and leaves the game's frame, images and counts as they are.
//
// Begin it, draw back to front, and make it the Game's `slate`. Where there is no frame of the
// game's to cover, any empty one will do. Lengths are window pixels, and colours 0xAARRGGBB that
// are not premultiplied.
#pragma once

#include "render/atlas.h"

enum { SLATE_LINE_HEIGHT = 12 }; // of text at a scale of 1

typedef struct Slate Slate;

// `atlas` outlives the slate.
Slate *slate_create(Atlas *atlas);
void slate_destroy(Slate *slate);

// The largest whole scale at which `wanted` fits the window, and at least 1.
int slate_scale_to_fit(Size window_px, Size wanted);

// Wipes the slate. Text is drawn `scale` times the size of the built-in font.
void slate_begin(Slate *slate, Size window_px, int scale);
// Bounds what is drawn from here on. At first it is the whole window.
void slate_clip(Slate *slate, Rect clip);

void slate_fill(Slate *slate, Rect box, uint32_t color);
void slate_line(Slate *slate, Point from, Point to, double width, uint32_t color);
// Stretches a part of one of the atlas's textures over `box`.
void slate_picture(Slate *slate, const AtlasImage *image, Rect box);

// Text is one line of UTF-8, up to `size` bytes or a NUL. A tab is four spaces. Bad bytes, and
// characters that the font lacks, show as boxes.
// (x, y) is its top left. Returns the x at which it ends.
int slate_text(Slate *slate, int x, int y, uint32_t color, const char *text, size_t size);
int slate_text_width(const Slate *slate, const char *text, size_t size);
// How many of the bytes fit in `width`, in whole characters.
size_t slate_text_fit(const Slate *slate, const char *text, size_t size, int width);

// A frame of the whole window: `frame` in `viewport` with black around it, and the slate on top.
// It lasts until the next call, and the atlas is to be flushed before it is drawn.
const Frame *slate_cover(Slate *slate, const Frame *frame, Rect viewport, Rasteriser rasteriser);
