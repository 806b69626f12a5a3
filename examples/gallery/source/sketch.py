"""Flat, smooth-edged pictures, and where they are saved."""
import json
from pathlib import Path

from PIL import Image, ImageDraw

GAME = Path(__file__).parent.parent
FINE = 4  # drawn this much larger, then reduced


class Sketch:
    """Each method takes a colour, then coordinates in pixels."""

    def __init__(self, width, height):
        self.image = Image.new("RGBA", (width * FINE, height * FINE))
        self.pen = ImageDraw.Draw(self.image)

    def oval(self, color, x, y, rx, ry=None):
        self.pen.ellipse(fine(x - rx, y - (ry or rx), x + rx, y + (ry or rx)), color)

    def box(self, color, left, top, right, bottom, radius=0):
        self.pen.rounded_rectangle(fine(left, top, right, bottom), radius * FINE, color)

    def polygon(self, color, *points):
        self.pen.polygon(fine(*points), color)

    def line(self, color, width, *points):
        self.pen.line(fine(*points), color, round(width * FINE), "curve")
        self.oval(color, *points[:2], width / 2)
        self.oval(color, *points[-2:], width / 2)

    def done(self):
        return self.image.reduce(FINE)


def fine(*numbers):
    return [round(number * FINE) for number in numbers]


def grid(images, columns):
    width, height = images[0].size
    sheet = Image.new("RGBA", (width * columns, height * -(-len(images) // columns)))
    for i, image in enumerate(images):
        sheet.paste(image, (i % columns * width, i // columns * height))
    return sheet


def save(path, content):
    if isinstance(content, Image.Image):
        content.save(GAME / path, optimize=True)
    else:
        text = content if isinstance(content, str) else json.dumps(content, separators=(",", ":"))
        (GAME / path).write_text(text + "\n", encoding="utf-8")
