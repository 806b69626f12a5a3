#!/usr/bin/env python3
"""Draws the pictures in art/, and copies the font. Cards and suits are made at twice their size."""
import math
import random
import shutil
from pathlib import Path

from PIL import Image, ImageDraw

GAME = Path(__file__).resolve().parent.parent
FINE = 4  # Shapes are drawn this much larger, and reduced for smooth edges.
CREAM, GOLD, WHITE, CLEAR = "#f8efdc", "#f2bd5c", "#ffffff", (255, 255, 255, 0)
SUIT_COLORS = [("#3a56b8", "#324aa3"), ("#d2492a", "#bb3d24"),
               ("#23835f", "#1c7152"), ("#8c3f9c", "#79348a")]


class Sketch:
    def __init__(self, width, height, color=CLEAR, fine=FINE):
        self.fine = fine
        self.image = Image.new("RGBA", (width * fine, height * fine), color)
        self.pen = ImageDraw.Draw(self.image)

    def shape(self, points, color):
        self.pen.polygon([(x * self.fine, y * self.fine) for x, y in points], color)

    def line(self, points, color, width):
        points = [(x * self.fine, y * self.fine) for x, y in points]
        self.pen.line(points, color, round(width * self.fine), "curve")

    def disc(self, x, y, radius, color):
        box = x - radius, y - radius, x + radius, y + radius
        self.pen.ellipse([v * self.fine for v in box], color)

    def box(self, left, top, right, bottom, radius, color):
        box = [v * self.fine for v in (left, top, right, bottom)]
        self.pen.rounded_rectangle(box, radius * self.fine, color)

    def star(self, x, y, radius, color):
        turns = [math.tau * i / 32 for i in range(32)]
        self.shape([(x + radius * math.cos(a) ** 3, y + radius * math.sin(a) ** 3)
                    for a in turns], color)

    def finish(self):
        return self.image.reduce(self.fine)


def curve(*numbers):
    """Follows cubic Bezier curves: a start, then two handles and an end for each."""
    points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2])]
    for i in range(0, len(points) - 1, 3):
        a, b, c, d = points[i:i + 4]
        for t in (step / 24 for step in range(25)):
            p = a * (1 - t) ** 3 + 3 * t * (1 - t) * (b * (1 - t) + c * t) + d * t ** 3
            yield p.real, p.imag


def mirrored(points, width=256):
    return [(width - x, y) for x, y in points]


def moon(s):
    s.disc(128, 128, 112, WHITE)
    s.disc(176, 100, 92, CLEAR)
    s.star(178, 102, 46, WHITE)


def flame(s):
    s.shape(curve(132, 4, 140, 60, 216, 92, 216, 166, 216, 220, 174, 250, 128, 250,
                  78, 250, 40, 218, 40, 168, 40, 132, 60, 112, 68, 84, 82, 96, 88, 108, 90, 122,
                  112, 88, 92, 44, 132, 4), WHITE)
    s.shape(curve(132, 132, 140, 160, 168, 172, 168, 198, 166, 238, 90, 238, 90, 198,
                  90, 170, 122, 164, 132, 132), CLEAR)


def leaf(s):
    half = list(curve(128, 2, 150, 46, 208, 76, 208, 140, 208, 192, 164, 214, 128, 222))
    s.shape(half + mirrored(half)[::-1], WHITE)
    s.box(121, 210, 135, 254, 7, WHITE)
    s.shape([(128, 48), (134, 204), (122, 204)], CLEAR)
    for y, reach in (118, 38), (154, 54), (190, 58):
        vein = [(128, y - 7), (128 + reach, y - reach * 0.85), (128, y + 7)]
        s.shape(vein, CLEAR)
        s.shape(mirrored(vein), CLEAR)


def wing(s):
    upper = list(curve(143, 104, 170, 62, 214, 42, 252, 44, 256, 100, 226, 140, 143, 136))
    lower = list(curve(143, 145, 170, 148, 196, 146, 214, 140, 232, 186, 200, 206, 186, 240,
                       160, 214, 146, 190, 143, 145))
    feeler = list(curve(130, 84, 134, 52, 146, 32, 170, 20))
    for side in list, mirrored:
        s.shape(side(upper), WHITE)
        s.shape(side(lower), WHITE)
        s.line(side(feeler), WHITE, 7)
        s.disc(*side([(210, 90)])[0], 17, CLEAR)
        s.disc(*side([(184, 176)])[0], 10, CLEAR)
    s.box(118, 76, 138, 196, 10, WHITE)


def suit(draw):
    s = Sketch(256, 256)
    draw(s)
    return s.finish()


def face(color, shade):
    s = Sketch(360, 500)
    s.box(0, 0, 360, 500, 28, "#b9a98c")
    s.box(3, 3, 357, 497, 25, CREAM)
    s.box(18, 124, 342, 482, 16, color)
    s.box(28, 134, 332, 472, 9, GOLD)
    s.box(30, 136, 330, 470, 7, color)
    s.disc(180, 303, 142, shade)
    for x in 54, 306:
        for y in 162, 444:
            s.star(x, y, 15, GOLD)
    return s.finish().crop((-8, -8, 368, 508))  # A clear margin keeps a turned card's edge smooth.


def holder():
    s = Sketch(520, 240)
    s.disc(432, 104, 58, "#b98238")
    s.disc(432, 104, 38, CLEAR)
    s.box(150, 216, 370, 238, 10, "#8f5f2c")
    s.shape(curve(60, 150, 110, 250, 410, 250, 460, 150), "#b98238")
    s.box(44, 136, 476, 160, 12, GOLD)
    s.shape(curve(176, 24, 176, 90, 230, 84, 212, 137, 240, 137, 280, 137, 308, 137,
                  290, 84, 344, 90, 344, 24), "#d69e47")
    s.box(156, 2, 364, 30, 14, GOLD)
    return s.finish()


def wax():
    s = Sketch(76, 140)
    s.box(4, 4, 72, 160, 8, "#e6d5b4")
    s.box(4, 4, 54, 160, 8, CREAM)
    s.box(1, 0, 75, 18, 8, "#fffaf0")
    for left, length in (0, 44), (26, 30), (50, 58), (63, 32):
        s.box(left, 4, left + 13, length, 6, "#fffaf0")
    return s.finish()


def fire():
    s = Sketch(128, 256)
    for size, color in (1, "#ff8a3c"), (0.76, "#ffc857"), (0.46, "#fff8e0"):
        half = list(curve(0, -244, 12, -170, 60, -130, 60, -66, 60, -24, 32, 0, 0, 0))
        s.shape([(64 + x * size, 240 + (y + 10) * size) for x, y in half + mirrored(half, 0)[::-1]],
                color)
    return s.finish()


def spark():
    s = Sketch(64, 64)
    s.star(32, 32, 31, WHITE)
    return s.finish()


def night():
    chance, s = random.Random(4), Sketch(1920, 1080, "#151833", fine=2)
    for radius, color in (1500, "#181c3a"), (1220, "#1c2143"), (960, "#21274d"):
        s.disc(960, 1500, radius, color)
    for _ in range(90):
        s.disc(chance.uniform(0, 1920), chance.uniform(0, 760), chance.uniform(1, 2.4), "#4d5688")
    for base, tall, color in (850, 90, "#1a1f40"), (940, 150, "#141833"), (1040, 250, "#0e1126"):
        ridge = [(x, base + 30 * math.sin(x / 260 + base) - ((x - 960) / 110) ** 2)
                 for x in range(0, 1921, 16)]
        s.shape(ridge + [(1920, 1080), (0, 1080)], color)
        for x, y in chance.sample(ridge[:20] + ridge[-24:], 9):
            height = tall * chance.uniform(0.6, 1.1)
            for tier in range(4):
                top, reach = y - height * (1 - tier * 0.2), height * (0.11 + tier * 0.05)
                low = top + height * (0.3 + tier * 0.06)
                s.shape([(x, top), (x + reach, low), (x - reach, low)], color)
    return s.finish().convert("RGB").quantize(32, dither=Image.NONE)


def row(images):
    sheet = Image.new("RGBA", (images[0].width * len(images), images[0].height))
    for i, image in enumerate(images):
        sheet.paste(image, (i * image.width, 0))
    return sheet


def main():
    pictures = {
        "suits": row([suit(draw) for draw in (moon, flame, leaf, wing)]).convert("LA"),
        "faces": row([face(*colors) for colors in SUIT_COLORS]),
        "holder": holder(), "wax": wax(), "fire": fire(), "spark": spark(), "night": night(),
    }
    for name, image in pictures.items():
        image.save(GAME / "art" / f"{name}.png", optimize=True)
    shutil.copy(GAME.parent / "gallery" / "moth-sans.ttf", GAME / "art")


if __name__ == "__main__":
    main()
