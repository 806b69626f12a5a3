#!/usr/bin/env python3
"""Builds Moth Sans, a rounded geometric typeface. Needs fontTools and Shapely.

A glyph is the path of a round pen. Strokes are parted by "|", and their steps by commas. A step
is a point "x y", or an arc "x y rx ry from to" of an ellipse, in degrees counter-clockwise.
A stroke of one point is a dot.
"""
import math
from pathlib import Path

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from shapely.affinity import translate
from shapely.geometry import LineString, Point
from shapely.geometry.polygon import orient
from shapely.ops import unary_union

PEN = 46  # its radius, in thousandths of an em
DIGIT_WIDTH = 580  # the same for all, so that a score stands still
BOWL = "205 220 205 226 0 360"
ARCH = "175 265 175 181 180 0, 350 0"
RING = "295 310 295 317 0 360"

GLYPHS = {
    "A": "0 0, 255 620, 510 0 | 80 180, 430 180",
    "B": "0 330, 0 620, 200 475 145 145 90 -90, 0 330, 0 0, 220 165 165 165 -90 90, 0 330",
    "C": "300 310 300 317 46 314",
    "D": "0 0, 0 620, 180 310 290 310 90 -90, 0 0",
    "E": "350 620, 0 620, 0 0, 350 0 | 0 320, 310 320",
    "F": "340 620, 0 620, 0 0 | 0 310, 300 310",
    "G": "300 310 300 317 48 325, 565 170, 565 290, 340 290",
    "H": "0 0, 0 620 | 440 0, 440 620 | 0 315, 440 315",
    "I": "0 0, 0 620",
    "J": "300 620, 145 160 155 167 0 -160",
    "K": "0 0, 0 620 | 380 620, 0 230 | 140 370, 410 0",
    "L": "0 620, 0 0, 330 0",
    "M": "0 0, 0 620, 280 170, 560 620, 560 0",
    "N": "0 0, 0 620, 450 0, 450 620",
    "O": RING,
    "P": "0 0, 0 620, 200 440 180 180 90 -90, 0 260",
    "Q": RING + " | 370 190, 590 -30",
    "R": "0 0, 0 620, 200 448 172 172 90 -90, 0 276 | 200 276, 390 0",
    "S": "195 472 178 155 28 255, 195 160 195 167 75 -158",
    "T": "0 620, 450 620 | 225 620, 225 0",
    "U": "0 620, 220 215 220 222 180 360, 440 620",
    "V": "0 620, 245 0, 490 620",
    "W": "0 620, 180 0, 380 560, 580 0, 760 620",
    "X": "0 0, 440 620 | 10 620, 450 0",
    "Y": "0 620, 230 280, 460 620 | 230 280, 230 0",
    "Z": "10 620, 420 620, 0 0, 430 0",
    "a": BOWL + " | 410 440, 410 0",
    "b": BOWL + " | 0 660, 0 0",
    "c": "210 220 210 226 48 312",
    "d": BOWL + " | 410 660, 410 0",
    "e": "5 228, 400 228, 200 220 200 226 2 318",
    "f": "90 0, 220 530 130 135 180 70 | 0 430, 245 430",
    "g": BOWL + " | 410 440, 210 -30 200 180 0 -148",
    "h": "0 660, 0 0 | " + ARCH,
    "i": "0 0, 0 440 | 0 635",
    "j": "110 440, -5 -90 115 118 0 -88 | 110 635",
    "k": "0 660, 0 0 | 290 440, 0 160 | 115 265, 320 0",
    "l": "0 660, 105 105 105 107 180 272",
    "m": "0 440, 0 0 | 148 290 148 156 180 0, 296 0 | 444 290 148 156 180 0, 592 0",
    "n": "0 440, 0 0 | " + ARCH,
    "o": "213 220 213 226 0 360",
    "p": BOWL + " | 0 440, 0 -205",
    "q": BOWL + " | 410 440, 410 -205",
    "r": "0 440, 0 0 | 185 255 185 190 180 78",
    "s": "150 336 138 110 28 255, 150 110 150 116 75 -156",
    "t": "85 590, 205 120 120 124 180 295 | 0 430, 250 430",
    "u": "0 440, 175 175 175 181 180 360 | 350 440, 350 0",
    "v": "0 440, 185 0, 370 440",
    "w": "0 440, 145 0, 300 410, 455 0, 600 440",
    "x": "0 0, 340 440 | 5 440, 345 0",
    "y": "0 440, 193 10 | 380 440, 130 -140, 45 -105 92 100 -25 -100",
    "z": "10 440, 320 440, 0 0, 330 0",
    "0": "200 310 200 317 0 360",
    "1": "0 490, 175 620, 175 0",
    "2": "185 452 175 175 165 -38, 0 0, 380 0",
    "3": "180 477 160 150 155 -90, 150 327, 180 160 185 167 90 -158",
    "4": "310 0, 310 620, 0 160, 410 160",
    "5": "340 620, 70 620, 170 195 205 202 128 -148",
    "6": "195 188 195 195 0 360 | 270 620, 28 289",
    "7": "0 620, 380 620, 120 0",
    "8": "190 480 158 147 0 360 | 190 163 190 170 0 360",
    "9": "195 432 195 195 0 360 | 120 0, 362 331",
    "!": "0 620, 0 210 | 0 10",
    '"': "0 650, 0 480 | 160 650, 160 480",
    "#": "90 0, 190 620 | 300 0, 400 620 | 30 420, 490 420 | 0 200, 460 200",
    "$": "180 450 165 130 28 255, 180 180 180 140 75 -158 | 180 690, 180 580 | 180 40, 180 -70",
    "%": "115 495 115 130 0 360 | 495 125 115 130 0 360 | 110 0, 500 620",
    "&": "480 0, 205 500 120 127 215 -45, 180 155 180 162 125 310, 470 270",
    "'": "0 650, 0 480",
    "(": "400 270 400 540 130 230",
    ")": "0 270 400 540 50 -50",
    "*": "140 650, 140 370 | 15 580, 265 440 | 15 440, 265 580",
    "+": "0 280, 380 280 | 190 90, 190 470",
    ",": "50 30, 0 -110 | 45 15",
    "-": "0 250, 220 250",
    ".": "0 10",
    "/": "0 -70, 280 670",
    ":": "0 10 | 0 400",
    ";": "50 30, 0 -110 | 45 15 | 45 400",
    "<": "350 480, 0 280, 350 80",
    "=": "0 385, 380 385 | 0 175, 380 175",
    ">": "0 480, 350 280, 0 80",
    "?": "160 472 160 155 165 -60, 160 275, 160 210 | 160 10",
    "@": "335 250 135 150 0 360 | 470 400, 580 200 110 110 180 350, 345 250 345 370 0 295",
    "[": "150 680, 0 680, 0 -140, 150 -140",
    "\\": "0 670, 280 -70",
    "]": "0 680, 150 680, 150 -140, 0 -140",
    "^": "0 380, 160 620, 320 380",
    "_": "0 -130, 420 -130",
    "`": "0 680, 100 570",
    "{": "200 580 100 100 90 180, 0 370 100 100 0 -90, 0 170 100 100 90 0, 200 -40 100 100 180 270",
    "|": "0 690, 0 -190",
    "}": "0 580 100 100 90 0, 200 370 100 100 180 270, 200 170 100 100 90 180, 0 -40 100 100 0 -90",
    "~": "100 250 110 80 160 35, 290 342 110 80 215 340",
    "·": "0 280",
    "×": "0 130, 300 430 | 0 430, 300 130",
    "–": "0 250, 420 250",
    "’": "50 640, 0 490 | 45 625",
    "…": "0 10 | 230 10 | 460 10",
    "←": "520 280, 0 280 | 200 480, 0 280, 200 80",
    "→": "0 280, 520 280 | 320 480, 520 280, 320 80",
    "↑": "200 10, 200 560 | 0 360, 200 560, 400 360",
    "↓": "200 560, 200 10 | 0 210, 200 10, 400 210",
}

# The room on each side follows the shape there: most beside a stem, least beside a slant.
LEFT = {68: "BDEFHIKLMNPRUbhiklmnpru![|", 16: "AJTVWXYftvwxy/\\", -60: "j"}
RIGHT = {68: "HIJMNUadghijmnqu!]|", 16: "AFKLTVWXYfklrtvwxy/\\"}
KERNING = [
    ("A", "TVWY", -70), ("A", "vwy", -40), ("TVWYFP", "A", -70), ("L", "TVWY", -90),
    ("TY", "acdegoqs", -100), ("T", "mnpruvwy", -70), ("VWF", "acdegoqs", -50),
    ("TVWYFPrvwy", ".,", -70), ("rfk", "acdeo", -18),
]


def step_points(step):
    numbers = [float(word) for word in step.split()]
    if len(numbers) == 2:
        return [tuple(numbers)]
    x, y, rx, ry, start, end = numbers
    count = math.ceil(abs(end - start) / 6)
    angles = [math.radians(start + (end - start) * i / count) for i in range(count + 1)]
    return [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]


def ink(path):
    """What the pen covers, standing on the baseline with its left edge at 0."""
    shapes = []
    for stroke in path.split("|"):
        points = [point for step in stroke.split(",") for point in step_points(step)]
        if len(points) == 1:
            shapes.append(Point(points[0]).buffer(PEN + 14))
        else:
            shapes.append(LineString(points).buffer(PEN))
    shape = unary_union(shapes).simplify(0.6)
    return translate(shape, -shape.bounds[0], PEN)


def outline(shape):
    pen = TTGlyphPen(None)
    for part in getattr(shape, "geoms", [shape]):
        part = orient(part, -1)
        for ring in [part.exterior, *part.interiors]:
            points = [(round(x), round(y)) for x, y in ring.coords[:-1]]
            pen.moveTo(points[0])
            for point in points[1:]:
                pen.lineTo(point)
            pen.closePath()
    return pen.glyph()


def name(character):
    return f"uni{ord(character):04X}"


def bearings(character, width):
    if character.isdigit():
        left = (DIGIT_WIDTH - width) // 2
        return left, DIGIT_WIDTH - width - left
    return [next((room for room, these in side.items() if character in these), 42)
            for side in (LEFT, RIGHT)]


def build(path):
    glyphs = {".notdef": outline(translate(ink("0 0, 0 620, 360 620, 360 0, 0 0"), 60)),
              name(" "): TTGlyphPen(None).glyph()}
    metrics = {".notdef": (572, 60), name(" "): (270, 0)}
    for character, strokes in GLYPHS.items():
        shape = ink(strokes)
        width = round(shape.bounds[2])
        left, right = bearings(character, width)
        glyphs[name(character)] = outline(translate(shape, left))
        metrics[name(character)] = (left + width + right, left)

    font = FontBuilder(1000, isTTF=True)
    font.updateHead(created=3_800_000_000, modified=3_800_000_000)
    font.font.recalcTimestamp = False
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): name(character) for character in [" ", *GLYPHS]})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=960, descent=-260)
    font.setupNameTable({"familyName": "Moth Sans", "styleName": "Regular"})
    font.setupOS2(sTypoAscender=960, sTypoDescender=-260, usWinAscent=960, usWinDescent=260,
                  sxHeight=532, sCapHeight=712, fsType=0)
    font.setupPost(keepGlyphNames=False)
    pairs = "".join(f"pos {name(first)} {name(second)} {amount};"
                    for firsts, seconds, amount in KERNING
                    for first in firsts for second in seconds)
    addOpenTypeFeaturesFromString(font.font, "feature kern {" + pairs + "} kern;")
    font.save(path)


if __name__ == "__main__":
    build(Path(__file__).parent.parent / "moth-sans.ttf")
