#!/usr/bin/env python3
"""Draws everything that moves, as a sheet in the format that Aseprite exports."""
import json
import math

from PIL import Image

from pixels import GAME, PALETTE as C, blank, dither, outlined, paint, save, sketch

HEAD = """..UUUU... ..UiUUU.. .UUUUUU.. .aaayaa.. UUUUUUUUU
.bbffff.. .bffkfk.. .bffkfk.. ..fcfff.."""
COAT = """.rrrrrr. .UUUrUU. UUiUUyU. UUUUUUU. uUUUUyU. uuUUUUu."""
LEGS = {
    "stand": "..s..s.. ..s..s.. ..TT.TT.",
    "reach": ".ss..ss. Ts....sT T......T",
    "push": ".ss..s.. Ts...s.. .....TT.",
    "pass": "...ss... ..Tss... ...TT...",
    "tuck": "..s..ss. .Ts...TT .T......",
}


def hero(legs, bob, wave, wind, blink=False):
    image, pen = blank(32, 28)
    for step in range(6):  # the scarf
        x = 12 - step if wind is not None else 12 - step // 2
        y = 19 + bob + step * (0.8 if wind is None else wind) + math.sin(wave + step) * step / 5
        pen.line((x, round(y), x, round(y) + (step < 4)), C["r"])
    image.alpha_composite(sketch(LEGS[legs]), (12, 25))
    image.alpha_composite(sketch(COAT), (12, 19 + bob))
    image.alpha_composite(sketch(HEAD.replace("k", "f", 2) if blink else HEAD), (12, 10 + bob))
    pen.line((20, 24 + bob, 24, 10 + bob), C["T"])
    pen.rectangle((19, 21 + bob, 21, 22 + bob), C["f"])
    image = outlined(image)
    flame = ("..a.. .aya. aywya .ywy. .BTB.", ".a... .aya. aywya .ywy. .BTB.")[int(wave) % 2]
    image.alpha_composite(sketch(flame), (22, 5 + bob))
    return image


def soot(phase):
    image, pen = blank(20, 16)
    lift = round(math.sin(phase))
    for spike in range(9):
        angle = math.pi * (0.9 + spike * 0.15) + 0.1 * math.sin(phase + spike)
        pen.line((10, 9, 9.5 + 8.4 * math.cos(angle), 9 + lift + 7.4 * math.sin(angle)), C["S"])
    pen.ellipse((3, 3 + lift, 16, 14), C["S"])
    pen.ellipse((4, 4 + lift, 16, 14), C["s"])
    pen.ellipse((6, 6 + lift, 16, 14), C["d"])
    image.alpha_composite(sketch("ww...ww wwr.wwr wwr.wwr ....... ..w.w.."), (8, 7 + lift))
    for x in 6 + 2 * math.cos(phase), 12 - 2 * math.cos(phase):
        pen.line((round(x), 15, round(x) + 2, 15), C["c"])
    return outlined(image)


def bat(tip):
    image, pen = blank(12, 18)
    pen.polygon((9, 8, 5, 6 + tip // 2, 1, 8 + tip, 4, 10 + tip // 2, 6, 9, 9, 11), C["o"])
    pen.line((9, 7, 5, 6 + tip // 2, 1, 8 + tip), C["c"])
    image.alpha_composite(sketch("m.. mm. mmm mym mmm pwp .pp"), (9, 5))
    whole, _ = blank(24, 18)
    whole.paste(image)
    whole.paste(image.transpose(Image.FLIP_LEFT_RIGHT), (12, 0))
    return outlined(whole)


def lamp(flame):
    image, pen = blank(16, 42)
    pen.rectangle((7, 14, 8, 41), C["s"])
    pen.line((7, 14, 7, 41), C["S"])
    image.alpha_composite(sketch(".Sss. .Sss. .Sss. SSssd SSssd".replace("ss", "sss")), (5, 37))
    top = """.....Ss..... ....SSss.... ..SSSsssss.. SSSSssssssdd .s11111111d. .s11222211d.
    .s12222221d. ..s122221d.. ..s122221d.. ..s112211d.. ...SSsssd... .....Ss..... ..SSSSssss.."""
    glass = "pm" if flame is None else "ay"
    image.alpha_composite(sketch(top.replace("1", glass[0]).replace("2", glass[1])), (2, 2))
    if flame is not None:
        image.alpha_composite(sketch((".w.. .ww. wwww .ww.", "..w. .ww. .www .ww.")[flame]), (6, 7))
    return outlined(image)


def beacon(flame):
    def wall(x, y):
        half = 9 + (y - 30) / 11
        if y < 30 or abs(x - 19.5) > half:
            return None
        shades = "wfTB" if (y - 30 + x // 7) // 11 % 2 == 0 else "crob"
        joint = y % 4 == 0 and (x + y // 4 * 3) % 7 < 2
        return shades[min(3, int((x - 19.5 + half) / half * 1.5 + dither(x, y) * 0.5) + joint)]

    image, pen = blank(40, 80)
    image.alpha_composite(paint(40, 80, wall))
    lit = flame is not None
    pen.rounded_rectangle((14, 63, 25, 86), 5, C["a" if lit else "b"], C["n"])
    pen.rounded_rectangle((17, 41, 22, 49), 2, C["y" if lit else "p"], C["n"])
    pen.rectangle((12, 13, 27, 27), C["a" if lit else "p"], C["d"])
    pen.ellipse((14, 14, 25, 26), C["y" if lit else "m"])
    if lit:
        pen.ellipse((16 + flame, 16, 23 - flame, 25), C["w"])
    pen.polygon((8, 13, 19, 4, 20, 4, 31, 13), C["r"])
    pen.polygon((22, 13, 20, 4, 31, 13), C["o"])
    pen.rectangle((19, 1, 20, 4), C["y"])
    pen.rectangle((7, 28, 32, 30), C["s"])
    pen.line((7, 23, 32, 23), C["S"])
    for x in range(7, 33, 5):
        pen.line((x, 23, x, 28), C["S"])
    return outlined(image)


def raft():
    """Hangs from two paper lanterns. Its deck is four fifths of the way down."""
    image, pen = blank(60, 50)
    for x in range(7, 52, 6):
        pen.ellipse((x, 41, x + 5, 47), C["B"], C["b"])
        pen.point((x + 2, 44), C["T"])
    for y, letter in enumerate("fTB", 40):
        pen.line((7, y, 53, y), C[letter])
    for x in 9, 51:
        for half, letter in (7, "r"), (5, "c"), (3, "a"), (1, "y"):
            pen.ellipse((x - half, 2, x + half, 16), C[letter])
        pen.line((x - 2, 1, x + 2, 1), C["B"])
        pen.rectangle((x - 2, 16, x + 2, 17), C["B"])
    image = outlined(image)
    for x in 9, 51:
        image.paste(C["T"], (x, 18, x + 1, 40))
    return image


def icon(text):
    image = sketch(text)
    return outlined(image.crop((-1, -1, image.width + 1, image.height + 1)))


def logo():
    letters = sketch("""
    ww.....ww..........wwww..ww...ww ww.....ww.........wwwwww.ww..ww.
    ww.....ww..wwww..www..ww.ww.ww.. ww..w..ww..wwww..ww......wwww...
    ww.www.ww..wwww..ww......wwww... wwwwwwwww..wwww..www..ww.ww.ww..
    wwww.wwww..wwww...wwwwww.ww..ww. .ww...ww...wwww....wwww..ww...ww""")
    mask = letters.resize((128, 32), Image.NEAREST).crop((-2, -10, 130, 36))

    def shade(x, y):
        if mask.getpixel((x, y))[3]:
            if 44 < x < 64:
                return "w" if x < 57 or y < 22 + x * 5 % 7 else "f"
            return "wyyaac"[int((y - 10) / 6.5 + dither(x, y) * 0.9)]
        return "o" if y > 2 and mask.getpixel((x, y - 3))[3] else None

    image = outlined(paint(132, 46, shade))
    image.alpha_composite(icon("""....a... ...aa... ...aaa.. ..aaya.. ..ayyaa. .aayyya. .ayywyaa
    aaywwyya aywwwwya aywwwwya .aywwya. ..ayya.. ...bb... ...bb..."""), (49, 3))
    return image


def glow(x, y):
    level = max(0, 1 - math.hypot(x - 47.5, y - 47.5) / 48) ** 1.7
    return 255, 255, 255, min(255, int(level * 9 + dither(x, y) * 0.7) * 28)


HEART = ".rr.rr. rwrrrrr rrrrrrr .rrrro. ..rro.. ...o..."
RUN = [("reach", -1), ("push", 0), ("pass", 1), ("tuck", 0), ("reach", -1), ("pass", 1)]
TAGS = {  # milliseconds a frame, and the frames
    "idle": (200, [hero("stand", i // 2 % 2, i, None, i == 7) for i in range(8)]),
    "run": (70, [hero(legs, bob, i * 1.05, -0.1) for i, (legs, bob) in enumerate(RUN)]),
    "jump": (90, [hero("tuck", 0, i * 3, 0.6) for i in range(2)]),
    "fall": (90, [hero("reach", -1, i * 3, -0.8) for i in range(2)]),
    "soot": (110, [soot(i * math.pi / 2) for i in range(4)]),
    "bat": (80, [bat(tip) for tip in (-6, -2, 5, 1)]),
    "firefly": (90, [icon(wings + " .LyyL. .ywwy. .ywwy. ..yy..")
                     for wings in ("ii..ii .issi.", "...... iissii")]),
    "lamp": (100, [lamp(None)]),
    "lamp_lit": (160, [lamp(0), lamp(1)]),
    "beacon": (100, [beacon(None)]),
    "beacon_lit": (160, [beacon(0), beacon(1)]),
    "raft": (100, [raft()]),
    "heart": (100, [icon(HEART), icon(HEART.translate(str.maketrans("rwo", "pmp")))]),
    "flame": (100, [icon("..a.. .aya. .aya. aywya aywya .aya."),
                    icon("..p.. .pmp. .pmp. pmmmp pmmmp .pmp.")]),
}


def write_sheet():
    sheet, _ = blank(256, 256)
    frames, tags = [], []
    x = y = bottom = 0
    for name, (duration, images) in TAGS.items():
        tags.append({"name": name, "from": len(frames), "to": len(frames) + len(images) - 1})
        for number, image in enumerate(images, 1):
            if x + image.width > sheet.width:
                x, y = 0, bottom
            sheet.paste(image, (x, y))
            box = {"x": x, "y": y, "w": image.width, "h": image.height}
            frames.append({"filename": f"{name}_{number}", "frame": box, "duration": duration})
            x, bottom = x + image.width, max(bottom, y + image.height)
    save(sheet.crop((0, 0, sheet.width, bottom)), "sprites")
    data = {"frames": frames, "meta": {"image": "sprites.png", "frameTags": tags}}
    (GAME / "art/sprites.json").write_text(json.dumps(data) + "\n")


write_sheet()
save(logo(), "logo")
save(paint(96, 96, glow), "glow")
save(sketch("""..kkkkk.. .kaTTTak. kaknnnkak kTnnnnnTk kTnnnnnTk kTnnnnnTk kaknnnkak .kaBBBak.
..kkkkk.."""), "panel")
