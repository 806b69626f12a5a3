// Moth's own text, panels and lines, drawn over a game at the window's resolution. It needs no Lua
// state, and leaves the game's frame, images and counts as they are.
//
// Begin it, draw back to front, and make it the Game's `debug`. Where there is no pass of the
// game's to cover, any empty one will do. Lengths are window pixels, and colours 0xAARRGGBB that
// are not premultiplied.
#pragma once

#include "render/target.h"

enum { DEBUG_LINE_HEIGHT = 12 }; // of text at a scale of 1

typedef struct DebugDraw DebugDraw;

// `atlas` outlives it.
DebugDraw *debug_draw_create(Atlas *atlas);
void debug_draw_destroy(DebugDraw *debug);

// Wipes what was drawn. Text is drawn `scale` times the size of the built-in font.
void debug_draw_begin(DebugDraw *debug, Size window_px, int scale);
// Bounds what is drawn from here on. At first it is the whole window.
void debug_draw_clip(DebugDraw *debug, Rect clip);

void debug_draw_fill(DebugDraw *debug, Rect box, uint32_t color);
void debug_draw_line(DebugDraw *debug, Point from, Point to, double width, uint32_t color);
// Stretches a part of one of the atlas's textures over `box`.
void debug_draw_picture(DebugDraw *debug, const AtlasImage *image, Rect box);

// Text is one line of UTF-8, up to `size` bytes or a NUL. A tab is four spaces. Bad bytes, and
// characters that the font lacks, show as boxes.
// (x, y) is its top left. Returns the x at which it ends.
int debug_draw_text(DebugDraw *debug, int x, int y, uint32_t color, const char *text, size_t size);
// Gives how many of the bytes fit in `most`, in whole characters, and their width.
size_t debug_draw_measure(const DebugDraw *debug, const char *text, size_t size, int most,
                          int *width);

// A pass for the whole window: `pass` in `viewport` with black around it, and the drawing on top.
// It lasts until the next call, and the atlas is to be flushed before it is drawn.
const Pass *debug_draw_cover(DebugDraw *debug, const Pass *pass, Rect viewport,
                             Rasteriser rasteriser);
