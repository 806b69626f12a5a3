#!/usr/bin/env python3
"""Draws the pictures that the scene tests use, with Pillow."""
import math
from pathlib import Path

from PIL import Image

CLEAR, WHITE, GREEN = (0, 0, 0, 0), (255, 255, 255, 255), (0, 255, 0, 255)
RED, BLUE, MAGENTA = (255, 0, 0, 255), (0, 0, 255, 255), (255, 0, 255, 255)


def picture(width, height, color_at):
    result = Image.new("RGBA", (width, height))
    result.putdata([color_at(x, y) for y in range(height) for x in range(width)])
    return result


def disc(x, y):
    alpha = round(255 * min(1, max(0, (15 - math.hypot(x - 15.5, y - 15.5)) / 2)))
    return (255, 255, 255, alpha) if alpha else CLEAR


PICTURES = {
    "white": picture(1, 1, lambda x, y: WHITE),
    "red": picture(8, 8, lambda x, y: RED),
    "blue": picture(8, 8, lambda x, y: BLUE),
    "half": picture(8, 8, lambda x, y: (200, 100, 50, 128)),
    "corners": picture(2, 2, lambda x, y: (RED, GREEN, BLUE, WHITE)[2 * y + x]),
    "disc": picture(32, 32, disc),
    "tiles": picture(48, 48, lambda x, y: GREEN if x // 16 == y // 16 == 1 else MAGENTA),
    "own_texture": picture(2100, 8, lambda x, y: (x % 256, x // 256, 77, 255)),
}
USED_BY = {"plain": list(PICTURES), "pixel_art": ["white", "corners", "tiles"], "large": ["white"]}
PICTURES["checker"] = picture(256, 256, lambda x, y: WHITE if (x + y) % 2 else (0, 0, 0, 255))
USED_BY["images"] = ["white", "half", "corners", "disc", "checker"]
USED_BY["shapes"] = ["white"]
USED_BY["pixel_art"].append("checker")
# Map tiles: flat red, green and blue, and one with those and white in its corners.
PICTURES["sheet"] = picture(
    32, 8, lambda x, y: (RED, GREEN, BLUE, WHITE)[x // 8 if x < 24 else y // 4 * 2 + x // 28])
USED_BY["maps"] = ["white", "tiles", "sheet"]

for game, names in USED_BY.items():
    for name in names:
        PICTURES[name].save(Path(__file__).parent / game / f"{name}.png", optimize=True)
