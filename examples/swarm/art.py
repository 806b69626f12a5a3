#!/usr/bin/env python3
"""Draws this game's pictures, with Pillow."""
import math
import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

HERE = Path(__file__).parent
FINE = 8  # drawn this much larger, then reduced


def moth(spread):
    """Flies to the right. Pale, so that a tint gives it its colour."""
    half = Image.new("RGBA", (24 * FINE, 12 * FINE), (255, 255, 255, 0))
    pen = ImageDraw.Draw(half)

    def points(*pairs):
        return [(x * FINE, y * spread * FINE) for x, y in pairs]

    pen.polygon(points((11, 0), (10, 7.5), (6, 8), (3.5, 5), (6, 0)), (175, 170, 180, 255))
    pen.polygon(points((17, 0), (17.5, 6), (14.5, 11.5), (9.5, 9), (10, 0)), (255, 250, 240, 255))
    pen.ellipse(points((12.5, 5.5), (15, 8)), (140, 125, 140, 255))
    pen.ellipse((5 * FINE, -1.5 * FINE, 19 * FINE, 1.5 * FINE), (110, 95, 105, 255))
    pen.line((18 * FINE, 0, 22 * FINE, 3 * FINE), (200, 190, 190, 255), FINE // 2)
    whole = Image.new("RGBA", (24 * FINE, 24 * FINE))
    whole.paste(ImageOps.flip(half), (0, 0))
    whole.paste(half, (0, 12 * FINE))
    return whole.resize((24, 24), Image.LANCZOS)


def glow(size=256):
    picture = Image.new("RGBA", (size, size))
    for y in range(size):
        for x in range(size):
            radius = min(1, math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) / (size / 2))
            picture.putpixel((x, y), (255, 255, 255, round(255 * (1 - radius) ** 2.5)))
    return picture


def lantern():
    picture = Image.new("RGBA", (48 * FINE, 64 * FINE), (255, 200, 120, 0))
    pen = ImageDraw.Draw(picture)

    def box(*edges):
        return [edge * FINE for edge in edges]

    pen.ellipse(box(2, 8, 46, 56), (255, 214, 130, 255))
    for inset in (8, 16):
        pen.ellipse(box(inset, 8, 48 - inset, 56), (255, 226 + inset, 150 + 4 * inset, 255),
                    (235, 170, 90, 255), FINE // 2)
    for top in (5, 53):
        pen.rounded_rectangle(box(15, top, 33, top + 6), 2 * FINE, (90, 50, 45, 255))
    return picture.resize((48, 64), Image.LANCZOS)


def stars(size=512):
    picture = Image.new("RGBA", (size, size), (255, 255, 255, 0))
    dice = random.Random(1)
    for _ in range(110):
        place = dice.randrange(size), dice.randrange(size)
        picture.putpixel(place, (210, 220, 255, dice.randrange(50, 255)))
    return picture


sheet = Image.new("RGBA", (96, 24))
for index, spread in enumerate((1, 0.75, 0.4, 0.75)):
    sheet.paste(moth(spread), (24 * index, 0))
pictures = {"moth": sheet, "glow": glow(), "lantern": lantern(), "stars": stars()}
for name, picture in pictures.items():
    picture.save(HERE / f"{name}.png", optimize=True)
