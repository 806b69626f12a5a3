"""Draws the tiles, the props and the backgrounds, for levels.py."""
import itertools
import math
import random

from PIL import ImageColor

from pixels import PALETTE as C, blank, dither, outlined, paint, sketch

SLOPES = {  # the depth of the surface at the left and right edges
    "up": (16, 0), "down": (0, 16),
    "up1": (16, 8), "up2": (8, 0), "down1": (0, 8), "down2": (8, 16),
}
STONES = ((3, 3), (11, 2), (7, 9), (15, 9), (2, 13), (11, 14))


def cobble(x, y, shades):
    """Stones that repeat every 16 pixels. shades: the joints, the stones, their lit edges."""
    near = sorted((math.hypot(dx, dy * 1.3), dx, dy) for dx, dy in (
        ((x - sx + 8) % 16 - 8, (y - sy + 8) % 16 - 8) for sx, sy in STONES))
    edge = near[1][0] - near[0][0]
    if edge < 1:
        return shades[0]
    return shades[2] if edge < 3 and near[0][1] + 2 * near[0][2] < -2 else shades[1]


def ground(surface=None, sides=""):
    """Grass from the surface down, then stones that fade into the dark."""
    def shade(x, y):
        depth = y + 0.5 - surface[0] - (surface[1] - surface[0]) * (x + 0.5) / 16 if surface else 99
        inset = min(x if "l" in sides else 99, 15 - x if "r" in sides else 99)
        if depth < 0 or depth + inset < 2:
            return None
        fringe = 4 + int("1221001232101100"[x]) + max(0, 4 - inset)
        if depth < fringe + 1:
            return "L" if depth < 1.2 else "G" if depth < fringe - 2 else "MP"[depth >= fringe]
        if inset == 0:
            return "k"
        light = min(depth - 4, inset * 2.6) + dither(x, y) * 5
        return cobble(x, y, "nmo" if light < 13 else "npm" if light < 22 else "nnp")
    return paint(16, 16, shade)


def water(phase):
    def shade(x, y):
        depth = y - round(4 + 1.2 * math.sin((x / 16 + phase / 4) * math.tau))
        if depth < 0:
            return None
        glint = y in (9, 13) and (x + phase * 4 * (1 if y == 9 else -1)) % 16 < 4
        return "i" if depth == 0 else "U" if glint or depth < 2 + dither(x, y) * 5 else "u"
    return paint(16, 16, shade)


def plant(seed, sway, bloom=None, tall=7):
    image, pen = blank(16, 16)
    chance = random.Random(seed)
    for x in range(2, 14, 4 if bloom else 2):
        top = (x + sway + chance.randint(-1, 1), 15 - chance.randint(tall // 2, tall))
        pen.line((x, 15, x, (15 + top[1]) // 2, *top), C[chance.choice("MG")])
        if bloom:
            image.alpha_composite(sketch(bloom), (max(0, top[0] - 1), top[1] - 1))
    return image


def thorns():
    image, pen = blank(16, 16)
    for x, top in (3, 7), (12, 6), (8, 4):
        pen.polygon((x - 2, 15, x, top, x + 2, 15), C["r"])
        pen.line((x, top, x - 1, top + 4), C["w"])
    pen.line((0, 14, 4, 15, 8, 13, 12, 15, 15, 14), C["b"], 2)
    return outlined(image)


def timber(*boxes):
    image, pen = blank(16, 16)
    for box in boxes:
        pen.rectangle(box, C["b"])
        pen.line((box[0], box[1], box[2], box[1]), C["B"])
    return image


def tiles():
    """Each name has a list of frames."""
    made = {}
    for (name, surface), sides in itertools.product(
            (("top", (0, 0)), ("under", (-16, -16)), ("deep", None)), ("", "l", "r", "lr")):
        made[name + sides] = [ground(surface, sides)]
    for name, (left, right) in SLOPES.items():
        made[name] = [ground((left, right))]
        made["under_" + name] = [ground((left - 16, right - 16))]
    made["water"] = [water(phase) for phase in range(4)]
    made["depths"] = [paint(16, 16, lambda x, y: "u")]
    sways = (0, 1, 0, -1)
    made["grass"] = [plant(1, sway) for sway in sways]
    made["daisies"] = [plant(2, sway, ".w. wyw .w.", 9) for sway in sways]
    made["poppies"] = [plant(5, sway, "c.c coc .o.", 8) for sway in sways]
    made["reeds"] = [plant(3, sway, ".T .B .B .b", 14) for sway in sways]
    made["thorns"] = [thorns()]
    made["plank"] = [sketch("""ffffffffffffffTb TTTTTTTTTTTTTTTb TbTTBBBTTTTTTbTb BBBBBBBBBBBBBBBb
    kkkkkkkkkkkkkkkk""").crop((0, 0, 16, 16))]
    made["post"] = [timber((6, -1, 8, 15), (5, 7, 9, 8))]
    made["fence"] = [timber((0, 7, 15, 8), (0, 12, 15, 13), (2, 4, 4, 15), (10, 5, 12, 15))]
    return made


def foliage(image, clumps, shades, seed):
    chance = random.Random(seed)
    for cx, cy, radius in clumps:
        for x, y in itertools.product(range(image.width), range(image.height)):
            dx, dy = x - cx, (y - cy) * 1.2
            if math.hypot(dx, dy) < radius + math.sin(math.atan2(dy, dx) * 9 + cx):
                light = math.hypot(dx - radius * 0.3, dy + radius * 0.7) / radius
                level = light * 2.1 + 0.35 * math.sin(x * 1.1 + y % 4 * 2) + chance.random() * 0.2
                image.putpixel((x, y), C[shades[max(0, min(3, int(level)))]])
    return image


def tree():
    image, pen = blank(72, 88)
    pen.polygon((28, 87, 33, 78, 33, 58, 20, 42, 35, 52, 37, 34, 40, 54, 54, 42, 40, 62, 40, 80,
                 45, 87), C["b"])
    pen.line((40, 62, 39, 80, 43, 87), C["B"])
    clumps = (36, 17, 17), (19, 28, 14), (53, 27, 15), (35, 33, 15), (13, 41, 11), (58, 42, 11)
    return foliage(image, clumps, "acom", 1)


def cottage():
    image, pen = blank(64, 56)
    pen.rectangle((44, 3, 50, 20), C["s"], C["d"])
    image.alpha_composite(paint(50, 28, lambda x, y: cobble(x, y, "dsS" if y > 5 else "nds")),
                          (7, 28))
    image.alpha_composite(paint(64, 30, lambda x, y: None if y < 9 or abs(x - 31.5) > 12 + y * 0.63
                                else "c" if y == 9 else "p" if y % 4 == 1
                                else "m" if (x + y // 4 * 3) % 6 == 0 or y % 4 == 0 else "o"))
    pen.rounded_rectangle((26, 37, 37, 60), 5, C["B"], C["n"])
    pen.point((34, 48), C["y"])
    for x in 12, 43:
        pen.rectangle((x, 37, x + 8, 46), C["y"], C["n"])
        pen.rectangle((x + 1, 43, x + 7, 45), C["a"])
        pen.line((x + 4, 37, x + 4, 46), C["b"])
        pen.line((x, 41, x + 8, 41), C["b"])
    return outlined(image)


def props():
    bush = foliage(blank(36, 16)[0], ((17, 10, 10), (8, 14, 7), (27, 14, 7)), "GMPP", 2)
    return {"tree": tree(), "cottage": cottage(), "bush": bush}


def sky(colors, stars, disc):
    """Bands from the top down, stars, and a sun or moon given as x, y and radius."""
    stops = [ImageColor.getrgb("#" + color) for color in colors.split()]
    bands = [tuple(a + (b - a) * step // 3 for a, b in zip(*pair))
             for pair in zip(stops, stops[1:]) for step in range(3)] + stops[-1:]

    def shade(x, y):
        distance = math.hypot(x - disc[0], y - disc[1]) - disc[2]
        if distance < 0:
            return "w" if distance < -1.5 else "y"
        level = y / 112 * len(bands) + max(0, 3 - distance / 9) + dither(x, y) * 0.6
        return bands[min(len(bands) - 1, int(level))] + (255,)

    image, chance = paint(320, 180, shade), random.Random(4)
    for _ in range(stars):
        place = chance.randrange(320), int(chance.random() ** 1.6 * 100)
        if math.dist(place, disc[:2]) > disc[2] + 8:
            image.putpixel(place, C[chance.choice("wSSSi")])
    return image


def ridge(x, *waves):
    return sum(size * math.sin(x / 384 * math.tau * count + count) for count, size in waves)


def clouds():
    image, pen = blank(384, 90)
    chance = random.Random(8)
    for x, y in (20, 36), (125, 58), (205, 24), (290, 48):
        for color, drop in ((255, 255, 255, 255), 1), ((205, 175, 215, 255), -1):
            puffs = random.Random(x)
            for step in range(5):
                left, top = x + step * 11, y - puffs.randint(2, 10 - 3 * abs(step - 2))
                pen.rounded_rectangle((left, top + drop, left + 26, y + 1 + drop), 5, color)
        pen.line((x + chance.randint(-12, 0), y + 5, x + 40, y + 5), (255, 255, 255, 255))
    return image


def mountains():
    def shade(x, y):
        depth = y - 98 - ridge(x, (2, 9), (5, 8), (11, 3), (23, 1))
        haze = min(3, int(max(0, y - 104) / 9 + dither(x, y)))
        return None if depth < 0 else (210 + haze * 15, 215 + haze * 10, 255, 255)
    return paint(384, 220, shade)


def town():
    """Roofs on a hill, and apart from them their windows, which a tint must not darken."""
    def hill(x):
        return int(126 + ridge(x, (1, 5), (3, 5)))

    image = paint(384, 230, lambda x, y: "w" if y > hill(x) else None)
    (roofs, pen), (windows, glass), chance = blank(384, 230), blank(384, 230), random.Random(3)
    for x in 30, 44, 60, 73, 90, 210, 226, 240, 257, 330:
        width, top = chance.randint(9, 13), hill(x) - chance.randint(7, 13)
        top -= 14 * (x in (60, 240))
        pen.rectangle((x, top, x + width, 150), C["w"])
        peak = top - (16 if x in (60, 240) else 7)
        pen.polygon((x - 2, top, x + width / 2, peak, x + width + 2, top), C["w"])
        for left, y in itertools.product((x + 3, x + width - 3), range(top + 2, hill(x), 6)):
            if chance.random() < 0.6:
                glass.line((left, y, left, y + 1), C["y"])
    image.alpha_composite(roofs)
    return image, windows


def pines():
    image, pen = blank(384, 260)
    chance = random.Random(6)
    pen.rectangle((0, 152, 384, 260), C["w"])
    for x in range(0, 384, 8):
        top = int(132 + ridge(x, (2, 9), (5, 5)) + chance.randint(-7, 7))
        for tier, wrap in itertools.product(range(9), (-384, 0, 384)):
            y, half = top + tier * 4, 2 + tier
            pen.polygon((x + wrap, y, x + wrap - half, y + 7, x + wrap + half, y + 7), C["w"])
    return image
