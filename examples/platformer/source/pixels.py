"""The palette, and what the scripts that draw have in common."""
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFilter

GAME = Path(__file__).resolve().parent.parent
PALETTE = {letter: ImageColor.getcolor("#" + color, "RGBA") for letter, color in {
    "k": "171225", "n": "271e3d", "p": "3d2c55", "m": "66406e", "o": "a2567a",  # ink to rose
    "c": "e07e6e", "a": "f7ac62", "y": "ffdf80", "w": "fff6dc", "r": "d8404f",  # warm
    "P": "1f3f4a", "M": "2f6d5c", "G": "58a266", "L": "aed67a",  # leaves
    "d": "39335a", "s": "575180", "S": "8a84ad",  # stone
    "b": "573640", "B": "8c5a48", "T": "c48c5c", "f": "ffcfa8",  # wood and skin
    "u": "26356e", "U": "3f64ab", "i": "a0d4ec",  # water and cloth
}.items()}
INK, CLEAR = PALETTE["k"], (0, 0, 0, 0)
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def dither(x, y):
    return (BAYER[y % 4][x % 4] + 0.5) / 16


def blank(width, height):
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def paint(width, height, shade):
    """shade(x, y) gives a letter of the palette, a colour or None."""
    image, _ = blank(width, height)
    colors = (shade(x, y) for y in range(height) for x in range(width))
    image.putdata([PALETTE.get(color, color) or CLEAR for color in colors])
    return image


def sketch(text):
    """A picture from rows of letters, with dots for clear pixels."""
    rows = text.split()
    width = max(map(len, rows))
    return paint(width, len(rows), lambda x, y: PALETTE.get(rows[y].ljust(width)[x]))


def outlined(image):
    cross = ImageFilter.Kernel((3, 3), (0, 1, 0, 1, 1, 1, 0, 1, 0), 1)
    padded = image.crop((-1, -1, image.width + 1, image.height + 1))
    result = Image.new("RGBA", padded.size)
    result.paste(INK, mask=padded.getchannel("A").filter(cross))
    result.alpha_composite(padded)
    return result.crop((1, 1, image.width + 1, image.height + 1))


def save(image, name):
    image.save(GAME / "art" / f"{name}.png", optimize=True)
