#!/usr/bin/env python3
"""Draws the game's pictures into ../art, with Pillow."""
import json
import math
import random
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageOps

ART = Path(__file__).resolve().parent.parent / "art"
INK = "#1a1426"
# Ramps, from shade to light.
STONE = ["#4a4a68", "#6f7190", "#9a9db4", "#c9cbd6"]
GRASS = ["#2f5a52", "#3a6b56", "#477b58", "#5f935e"]
LEAF = ["#1d3b42", "#2a5a50", "#41805c", "#72ab6a"]
BARK = ["#2e2236", "#4b3545", "#6e4e55", "#94706a"]
CLOAK = ["#7a2440", "#b5383f", "#e2603f", "#ff9a5a"]
GHOST = ["#5a8fc0", "#8fd0e0", "#c9f4f0", "#ffffff"]
PLUM = ["#33204f", "#553380", "#8250ad", "#b985d9"]
ROSE = ["#7a1f5c", "#bd2f78", "#f0569a", "#ff9cc4"]
BONE = ["#94807c", "#c4b29c", "#ebdfc2", "#fffbe8"]
GOLD = ["#a8552a", "#e08a2e", "#ffc84f", "#fff3b0"]


class Sprite:
    """A small picture, built from shapes that are lit from the top left."""

    def __init__(self, width, height):
        self.image = Image.new("RGBA", (width, height))
        self.pen = ImageDraw.Draw(self.image)

    def shaded(self, ramp, shape, *arguments, depth=2, **options):
        mask = Image.new("L", self.image.size)
        getattr(ImageDraw.Draw(mask), shape)(*arguments, fill=255, **options)

        def inner(dx, dy):
            moved = Image.new("L", mask.size)
            moved.paste(mask, (dx, dy))
            return ImageChops.darker(mask, moved)

        self.image.paste(ramp[0], mask=mask)
        self.image.paste(ramp[1], mask=inner(-1, -1))
        lit = ImageChops.darker(inner(-depth, -depth - 1), inner(-1, -1))
        self.image.paste(ramp[3], mask=lit)
        self.image.paste(ramp[2], mask=ImageChops.darker(lit, inner(1, 1)))

    def mirrored(self):
        left = self.image.crop((0, 0, self.image.width // 2, self.image.height))
        self.image.paste(ImageOps.mirror(left), (self.image.width - left.width, 0))

    def outlined(self, color=INK):
        width, height = self.image.size
        result = Image.new("RGBA", (width + 2, height + 2))
        for place in (0, 1), (2, 1), (1, 0), (1, 2):
            result.paste(color, place, self.image.getchannel("A"))
        result.alpha_composite(self.image, (1, 1))
        return result


def hero(step, bob):
    s = Sprite(18, 25)
    s.pen.rectangle((6 + step, 20, 8 + step, 24 - (step > 0)), BARK[1])
    s.pen.rectangle((10 - step, 20, 12 - step, 24 - (step < 0)), BARK[2])
    s.shaded(CLOAK, "polygon", [(6, 10 + bob), (12, 10 + bob), (15, 21), (2 - abs(step), 21)])
    s.shaded(CLOAK, "polygon", [(1, 1 + bob * 2), (10, 1 + bob), (6, 8 + bob)], depth=0)
    s.shaded(CLOAK, "ellipse", (3, 1 + bob, 15, 12 + bob), depth=1)
    s.pen.ellipse((7, 4 + bob, 15, 11 + bob), INK)
    for x in 10, 13:
        s.pen.line((x, 7 + bob, x, 8 + bob), GOLD[3])
    s.pen.line((6, 13 + bob, 12, 13 + bob), GOLD[2])
    s.pen.line((5, 13 + bob, 2, 15 - bob), GOLD[1], 2)
    return s.outlined()


def lantern():
    s = Sprite(7, 11)
    s.pen.ellipse((2, 0, 4, 3), outline=GOLD[0])
    s.pen.rectangle((0, 3, 6, 10), GOLD[0])
    s.pen.rectangle((1, 4, 5, 9), GOLD[2])
    s.pen.rectangle((2, 5, 4, 8), "#ffffff")
    return s.outlined()


def ghost(phase):
    s, lift = Sprite(20, 27), round(1.5 + 1.5 * math.sin(phase))
    hem = [(x, 19 + lift + 1.6 * math.sin(x * 1.1 + phase)) for x in range(16, 0, -1)]
    dome = [(10 - 7.4 * math.cos(a / 4), 7.5 + lift - 7.4 * math.sin(a / 4)) for a in range(13)]
    s.shaded(GHOST, "polygon", dome + hem)
    for x in 8, 13:
        s.pen.ellipse((x, 6 + lift, x + 2, 9 + lift), INK)
    s.pen.ellipse((10, 12 + lift, 12, 13 + lift + (lift > 1)), PLUM[1])
    return s.outlined("#274a78")


def bat(flap):
    s = Sprite(30, 28)
    s.shaded(PLUM, "polygon", [(13, 9), (7, 6 + flap), (0, 8 + flap * 1.6), (3, 13 + flap),
                               (6, 12 + flap), (8, 15 + flap / 2), (10, 13), (13, 15)], depth=1)
    s.pen.polygon([(11, 2), (14, 7), (11, 8)], PLUM[3])
    s.shaded(PLUM, "ellipse", (10, 6, 19, 17), depth=1)
    s.pen.rectangle((12, 10, 13, 11), "#9dffb0")
    s.pen.point((13, 14), "#ffffff")
    s.mirrored()
    return s.outlined()


def toadstool(squash):
    s = Sprite(28, 26)
    s.shaded(BONE, "rounded_rectangle", (8, 12, 19, 25), 4)
    s.shaded(ROSE, "chord", (2 - squash, 1 + squash * 2, 25 + squash, 25), 172, 8)
    for x, y, size in (7, 5, 3), (15, 3, 2), (19, 8, 3), (12, 9, 2), (4, 11, 1):
        s.pen.ellipse((x, y + squash, x + size + 1, y + size + squash), BONE[3])
    for x in 10, 15:
        s.pen.rectangle((x, 18, x + 1, 20), INK)
    s.pen.line((12, 23, 14, 23), ROSE[0])
    return s.outlined()


def hawkmoth(spread):
    s = Sprite(132, 96)

    def wing(*points):
        return [(66 - x * spread, y - x * (1 - spread) * 0.3) for x, y in points]

    def spot(x, y, radius, color):
        (x, y), = wing((x, y))
        s.pen.ellipse((x - radius * spread, y - radius, x + radius * spread, y + radius), color)

    s.shaded(GOLD, "polygon", wing((3, 34), (42, 40), (47, 52), (39, 64), (27, 70), (22, 82),
                                   (17, 68), (4, 54)), depth=3)
    s.pen.line(wing((42, 45), (42, 53), (35, 61), (24, 65), (15, 60)), PLUM[0], 3)
    s.pen.line(wing((33, 45), (30, 54), (20, 57), (11, 53)), PLUM[0], 2)
    s.shaded(PLUM, "polygon", wing((3, 24), (22, 12), (46, 5), (64, 5), (62, 18), (55, 31),
                                   (45, 42), (24, 44), (3, 40)), depth=4)
    for tip in (58, 9), (57, 21), (48, 35), (32, 41):
        s.pen.line(wing((6, 31), tip), PLUM[1])
    s.pen.line(wing((59, 8), (54, 13), (57, 18), (50, 23), (51, 29), (43, 33), (42, 39)), BONE[1])
    for radius, color in (9, PLUM[0]), (7, ROSE[2]), (5, BONE[3]), (3, INK):
        spot(33, 24, radius, color)
    s.shaded(GOLD, "ellipse", (57, 34, 74, 76))
    for y in range(47, 72, 5):
        s.pen.line((58 + max(0, y - 60) // 3, y, 66, y + 2), PLUM[0], 2)
    s.pen.line((63, 14, 59, 6, 52, 2), BONE[1], 2)
    s.shaded(PLUM, "ellipse", (58, 10, 73, 24))
    s.pen.ellipse((58, 13, 62, 17), ROSE[3])
    s.shaded(BARK, "ellipse", (53, 19, 78, 46))
    s.shaded(BONE, "ellipse", (57, 22, 74, 37), depth=1)
    s.pen.rectangle((61, 35, 66, 41), BONE[2])
    s.pen.ellipse((59, 27, 64, 32), INK)
    s.pen.point([(65, 34), (65, 35), (62, 39), (62, 40), (64, 39), (64, 40)], INK)
    s.pen.point((62, 30), ROSE[2])
    s.mirrored()
    return s.outlined()


def grave(style):
    s = Sprite(22, 34)
    if style == "cross":
        s.shaded(STONE, "ellipse", (4, 5, 17, 18), depth=1)
        s.shaded(STONE, "polygon", [(8, 1), (13, 1), (13, 9), (20, 9), (20, 14), (13, 14),
                                    (13, 30), (8, 30), (8, 14), (1, 14), (1, 9), (8, 9)], depth=1)
    elif style == "round":
        s.shaded(STONE, "rounded_rectangle", (2, 9, 19, 40), 8)
        s.pen.line((10, 13, 10, 19), STONE[0])
        s.pen.line((8, 15, 12, 15), STONE[0])
    else:
        s.shaded(STONE, "polygon", [(2, 13), (10, 5), (19, 13), (19, 33), (2, 33)])
        s.pen.line((14, 10, 12, 14, 14, 16, 12, 19), STONE[0])
    if style != "cross":
        s.pen.line((6, 22, 14, 22), STONE[1])
        s.pen.line((7, 25, 13, 25), STONE[1])
    s.shaded(STONE, "rectangle", (0, 29, 21, 33), depth=0)
    for x, height in (1, 5), (3, 7), (4, 3), (16, 2), (18, 5), (20, 3):
        s.pen.line((x, 33, x, 33 - height), LEAF[2 + x % 2])
    return s.outlined()


def foliage(s, ramp, clumps):
    for x, y, radius in sorted(clumps, key=lambda clump: -clump[1]):
        edge = [(x + radius * math.cos(a * 0.35) * (1 - a % 2 * random.uniform(0.1, 0.3)),
                 y + radius * math.sin(a * 0.35) * (0.85 - a % 2 * 0.15)) for a in range(18)]
        s.shaded(ramp, "polygon", edge, depth=3)


def tree(ramp):
    s = Sprite(76, 92)
    s.shaded(BARK, "polygon", [(26, 91), (32, 84), (33, 66), (22, 48), (27, 46), (37, 59),
                               (47, 42), (52, 45), (43, 66), (44, 84), (51, 91)])
    s.pen.ellipse((36, 72, 39, 78), INK)
    places = [(random.uniform(0, math.tau), math.sqrt(random.random())) for _ in range(46)]
    foliage(s, ramp, [(38 + 27 * r * math.cos(a), 31 + 21 * r * math.sin(a), random.randint(8, 11))
                      for a, r in places])
    return s.outlined()


def bush():
    s = Sprite(32, 22)
    foliage(s, LEAF, [(8, 15, 8), (23, 15, 8), (15, 16, 7), (12, 9, 8), (20, 9, 7)])
    for x, y in (7, 12), (13, 5), (21, 8), (17, 14), (25, 15):
        s.pen.rectangle((x, y, x + 1, y + 1), ROSE[3])
    return s.outlined()


def lamp():
    s = Sprite(13, 46)
    s.pen.rectangle((5, 12, 7, 45), STONE[0])
    s.pen.line((5, 12, 5, 45), STONE[1])
    s.shaded(STONE, "rectangle", (3, 40, 9, 45), depth=1)
    s.pen.polygon([(1, 5), (11, 5), (9, 14), (3, 14)], GOLD[2], STONE[0])
    s.pen.rectangle((5, 7, 7, 12), "#ffffff")
    s.pen.polygon([(6, 0), (12, 5), (0, 5)], STONE[1])
    return s.outlined()


def fence():
    s = Sprite(40, 30)
    for y in 13, 24:
        s.pen.line((0, y, 39, y), STONE[0])
    for x in range(3, 40, 6):
        s.pen.line((x, 6, x, 29), STONE[1])
        s.pen.line((x - 1, 8, x + 1, 8), STONE[2])
    s.shaded(STONE, "rectangle", (17, 5, 24, 29), depth=1)
    s.shaded(STONE, "ellipse", (17, 0, 24, 6), depth=1)
    return s.outlined()


def heart(ramp):
    s = Sprite(11, 10)
    s.shaded(ramp, "polygon", [(0, 2), (2, 0), (3, 0), (5, 2), (7, 0), (8, 0), (10, 2), (10, 4),
                               (5, 9), (0, 4)], depth=1)
    return s.outlined()


def sight():
    s = Sprite(11, 11)
    for line in (5, 0, 5, 2), (5, 8, 5, 10), (0, 5, 2, 5), (8, 5, 10, 5):
        s.pen.line(line, GOLD[3])
    return s.outlined()


def field(width, height, color):
    """Asks color(x, y) for each pixel, where x and y run from -1 to 1."""
    image = Image.new("RGBA", (width, height))
    image.putdata([tuple(max(0, min(255, round(value))) for value in
                         color((2 * x + 1) / width - 1, (2 * y + 1) / height - 1))
                   for y in range(height) for x in range(width)])
    return image


def glow(size):
    return field(size, size, lambda x, y: (255, 255, 255, 255 * max(0, 1 - x * x - y * y) ** 2.4))


def orb(width, height, color):
    def pixel(x, y):
        distance = math.hypot(x, y)
        if distance < 0.42:
            return *(255 if distance < 0.22 else value + 70 for value in color), 255
        return *color, 255 if distance < 0.56 else 190 * (1 - distance)
    return field(width, height, pixel)


def title():
    """The game's name, in strokes of a broad pen."""
    letters = {
        "G": [(9, 2, 7, 0, 3, 0, 0, 4, 0, 12, 3, 16, 9, 15, 9, 9, 5, 9)],
        "R": [(0, 16, 0, 0, 6, 0, 9, 3, 8, 6, 3, 9, 9, 16, 11, 18)],
        "A": [(0, 16, 5, 0, 10, 16), (2, 11, 8, 11)],
        "V": [(0, 0, 5, 16, 10, 0)],
        "E": [(8, 0, 0, 0, 0, 16, 8, 16), (0, 8, 6, 8)],
        "L": [(0, 0, 0, 16, 8, 16)],
        "I": [(0, 5, 0, 16)],
        "H": [(0, 0, 0, 16), (9, 0, 9, 16), (0, 8, 9, 8)],
        "T": [(0, 0, 10, 0), (5, 0, 5, 16)],
    }
    s, left = Sprite(340, 66), 6
    mask = Image.new("L", s.image.size)
    pen = ImageDraw.Draw(mask)
    for letter in "GRAVELIGHT":
        for stroke in letters[letter]:
            points = [(left + x * 2.5, 14 + y * 2.5) for x, y in zip(stroke[::2], stroke[1::2])]
            for nib in range(-6, 7):
                pen.line([(x + nib / 2, y - nib / 4) for x, y in points], 255, 2)
            for x, y in points[0], points[-1]:
                pen.polygon([(x - 5, y), (x, y - 4), (x + 5, y), (x, y + 4)], 255)
        if letter == "I":
            s.shaded(CLOAK, "polygon", [(left + 2, 0), (left + 5, 12), (left + 3, 18),
                                        (left - 3, 18), (left - 5, 12)], depth=1)
            s.pen.ellipse((left - 2, 10, left + 2, 17), GOLD[3])
        left += round(max(max(stroke[::2]) for stroke in letters[letter]) * 2.5) + 12
    s.image.paste(PLUM[1], (0, 3), mask)
    for color, top in (GOLD[3], 0), (GOLD[2], 26), (GOLD[1], 44):
        s.image.paste(color, (0, top), mask.crop((0, top, *mask.size)))
    image = s.outlined()
    return image.crop(image.getbbox())


def ground(width=960, height=640):
    image = Image.new("RGB", (width, height))
    pen = ImageDraw.Draw(image)
    coarse = Image.new("L", (32, 30))
    coarse.putdata([random.randrange(256) for _ in range(32 * 30)])
    patches = coarse.resize(image.size, Image.BICUBIC)
    image.paste(GRASS[0], (0, 0, width, height))
    for color, level in (GRASS[1], 80), (GRASS[2], 175):
        image.paste(color, mask=patches.point(lambda value: 255 * (value > level)))
    for _ in range(5200):
        x, y = random.randrange(width), random.randrange(height)
        color = GRASS[min(3, patches.getpixel((x, y)) // 80 + random.randrange(2))]
        pen.line((x - 2, y - 2, x, y, x, y - 3), color)
        pen.line((x + 2, y, x + 3, y - 2), color)
    for _ in range(90):
        x, y = random.randrange(width), random.randrange(height)
        color = random.choice([GHOST[1], BONE[2], PLUM[3]])
        for _ in range(4):
            px, py = x + random.randint(-10, 10), y + random.randint(-7, 7)
            pen.point([(px - 1, py), (px + 1, py), (px, py - 1), (px, py + 1)], color)
    slabs = ["#666a80", "#6f7187", "#787a8e", "#5f667a"]
    for y in range(0, height, 8):
        for x in range(y % 16 * 6 // 8, width, 12):
            off = min(abs(x + 5 - width / 2 - 14 * math.sin((y - height / 2) / 60)),
                      abs(y + 4 - height / 2 - 12 * math.sin((x - width / 2) / 80)) * 1.25)
            if off < random.uniform(12, 30):
                pen.rounded_rectangle((x, y, x + 11, y + 7), 2, "#434a60")
                pen.rounded_rectangle((x, y, x + 10, y + 5), 2, random.choice(slabs))
    for radius in range(126, 0, -18):
        box = (width / 2 - radius, height / 2 - radius * 0.75,
               width / 2 + radius, height / 2 + radius * 0.75)
        count = radius // 4
        for slab in range(count):
            start = 360 * slab / count + radius
            pen.pieslice(box, start, start + 360 / count, random.choice(slabs), "#4c5268")
    for _ in range(260):
        x, y = width / 2 + random.gauss(0, 110), height / 2 + random.gauss(0, 80)
        pen.line((x, y, x + 2, y - random.randrange(2)), random.choice(GRASS + BARK[2:]))
    return image.quantize(32)


def frames():
    """Gives name, picture, and how far above its bottom it is held (None for the middle)."""
    series = {
        "hero_idle": [hero(0, 0), hero(0, 1)],
        "hero_walk": [hero(2, 1), hero(0, 0), hero(-2, 1), hero(0, 0)],
        "ghost": [ghost(i * math.tau / 6) for i in range(6)],
        "bat": [bat(flap) for flap in (-4, 0, 5, 1)],
        "toadstool": [toadstool(squash) for squash in (0, 1, 2, 1)],
    }
    for name, pictures in series.items():
        for number, picture in enumerate(pictures, 1):
            yield f"{name}_{number}", picture, 3
    for number, spread in enumerate((1, 0.92, 0.74, 0.58, 0.8), 1):
        yield f"hawkmoth_{number}", hawkmoth(spread), 52
    standing = {style: grave(style) for style in ("round", "cross", "pointed")}
    standing.update(yew=tree(LEAF), plum=tree(PLUM), bush=bush(), lamp=lamp(), fence=fence())
    for name, picture in standing.items():
        yield name, picture, 4
    yield "cast_shadow", field(32, 64, lambda x, y: (
        10, 8, 30, 100 * (1 - y) * min(1, 8 * (0.78 + 0.22 * y - abs(x))))), 64
    for name, picture in {
        "lantern": lantern(), "heart": heart(CLOAK), "no_heart": heart([PLUM[0]] * 4),
        "sight": sight(), "dot": glow(7), "spark": orb(16, 7, (255, 200, 80)),
        "pink": orb(11, 11, (255, 70, 160)), "blue": orb(11, 11, (70, 190, 255)),
        "green": orb(11, 11, (90, 240, 140)), "violet": orb(11, 11, (165, 110, 255)),
        "shadow": field(18, 7, lambda x, y: (10, 8, 30, 100 * (math.hypot(x, y) < 1))),
        "title": title(),
    }.items():
        yield name, picture, None


def main():
    random.seed(4)
    sheet, entries, x, y, bottom = Image.new("RGBA", (700, 1024)), {}, 0, 0, 0
    for name, picture, foot in sorted(frames(), key=lambda frame: -frame[1].height):
        width, height = picture.size
        if x + width > sheet.width:
            x, y = 0, bottom
        sheet.paste(picture, (x, y))
        entries[name] = {"frame": {"x": x, "y": y, "w": width, "h": height}}
        if foot is not None:
            entries[name]["pivot"] = {"x": 0.5, "y": round(1 - foot / height, 4)}
        x, bottom = x + width + 1, max(bottom, y + height + 1)
    sheet.crop((0, 0, sheet.width, bottom)).save(ART / "sprites.png", optimize=True)
    lines = ",\n".join(f'    "{name}": {json.dumps(entries[name])}' for name in sorted(entries))
    (ART / "sprites.json").write_text(
        '{\n  "meta": {"image": "sprites.png"},\n  "frames": {\n' + lines + "\n  }\n}\n")
    glow(128).save(ART / "glow.png", optimize=True)
    ground().save(ART / "ground.png", optimize=True)


if __name__ == "__main__":
    main()
