"""Loose pictures, sheets as Aseprite and TexturePacker export them, and a BMFont."""
import math

from PIL import Image, ImageDraw, ImageFont, ImageOps

from sketch import GAME, Sketch, grid, save

INK, CREAM, GOLD, AMBER = "#241f3d", "#fff1d6", "#ffd166", "#e89a3c"


def moth(spread):
    wing = Sketch(48, 96)
    wing.oval("#b9a0e8", 17, 62, 17, 19)
    wing.oval("#8a6fd0", 21, 67, 6)
    wing.polygon(CREAM, 0, 38, 22, 19, 36, 15, 44, 34, 34, 51, 0, 54)
    wing.oval(CREAM, 33, 33, 13.5, 19)
    wing.oval("#ff8fa3", 30, 34, 8)
    wing.oval(INK, 30, 34, 3.5)
    half = Sketch(48, 96)
    wide = wing.image
    half.image.paste(wide.resize((round(wide.width * spread), wide.height), Image.BILINEAR))
    half.line(GOLD, 2.5, 2, 28, 6, 16, 13, 9)
    half.oval("#6d58b0", 0, 54, 7, 22)
    half.oval("#e4d4ff", 0, 34, 9, 10)
    half.oval(INK, 4, 32, 2.2)
    return grid([ImageOps.mirror(half.done()), half.done()], 2)


def rectangle(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def aseprite_sheet():
    poses = [(1, 70), (0.8, 50), (0.55, 50), (0.3, 70), (0.92, 700), (0.72, 250)]
    frames = {
        f"moth {i}.aseprite": {
            "frame": rectangle(96 * i, 0, 96, 96), "rotated": False, "trimmed": False,
            "spriteSourceSize": rectangle(0, 0, 96, 96), "sourceSize": {"w": 96, "h": 96},
            "duration": duration,
        } for i, (_, duration) in enumerate(poses)}
    tags = [{"name": "fly", "from": 0, "to": 3, "direction": "pingpong"},
            {"name": "rest", "from": 4, "to": 5, "direction": "forward"}]
    save("art/moth.png", grid([moth(spread) for spread, _ in poses], len(poses)))
    save("art/moth.json", {"frames": frames, "meta": {
        "image": "moth.png", "format": "RGBA8888", "size": {"w": 96 * len(poses), "h": 96},
        "scale": "1", "frameTags": tags, "slices": []}})


def sprout(stretch, lift):
    sketch = Sketch(96, 144)
    rx, ry = 28 / stretch, 24 * stretch
    y = 138 - lift - ry
    sketch.line("#2f9e6e", 3, 48, y - ry + 2, 50, y - ry - 8)
    sketch.oval("#b6f09c", 58, y - ry - 9, 9, 4.5)
    sketch.oval("#3fbf88", 48, y, rx, ry)
    sketch.oval("#6fe3a8", 48, y - 3, rx - 2, ry - 3)
    for x in 48, 48 + rx * 0.55:
        sketch.oval(INK, x, y - 4, 3, 4.5 * stretch)
    sketch.oval("#ff8fa3", 48 - rx * 0.3, y + 5, 4.5, 3)
    return sketch.done()


def packed_sheet():
    poses = [(1, 0), (0.8, 0), (0.68, 0), (1.3, 12), (1.15, 42), (1, 58), (1.1, 46), (1.25, 14)]
    atlas, frames = Image.new("RGBA", (352, 144)), []
    x = 0
    for i, pose in enumerate(poses):
        whole = sprout(*pose)
        left, top, right, bottom = whole.getbbox()
        cut = whole.crop((left - 1, top - 1, right + 1, bottom + 1))
        rotated = cut.height > cut.width
        x, y = x if i % 4 else 0, i // 4 * 72
        atlas.paste(cut.transpose(Image.ROTATE_270) if rotated else cut, (x, y))
        frames.append({
            "filename": f"hop_{i + 1}.png", "frame": rectangle(x, y, *cut.size),
            "rotated": rotated, "trimmed": True,
            "spriteSourceSize": rectangle(left - 1, top - 1, *cut.size),
            "sourceSize": {"w": 96, "h": 144}, "pivot": {"x": 0.5, "y": 0.95}})
        x += max(cut.size) + 2
    save("art/sprout.png", atlas)
    save("art/sprout.json", {"frames": frames, "meta": {
        "image": "sprout.png", "format": "RGBA8888", "size": {"w": 352, "h": 144}, "scale": "1"}})


def coin(turn):
    sketch, width = Sketch(48, 48), max(abs(math.cos(turn)), 0.12)
    sketch.oval(AMBER, 24, 24, 19 * width + 2, 21)
    sketch.oval(GOLD, 24, 24, 17 * width, 17)
    sketch.polygon(CREAM, 24, 13, 24 + 8 * width, 24, 24, 35, 24 - 8 * width, 24)
    return sketch.done()


def lantern():
    sketch = Sketch(64, 160)
    sketch.box("#4a4472", 29, 60, 35, 160)
    sketch.box("#4a4472", 20, 152, 44, 166, 5)
    sketch.polygon(GOLD, 12, 24, 52, 24, 46, 64, 18, 64)
    sketch.oval(CREAM, 32, 45, 8, 12)
    sketch.polygon("#5d568c", 5, 26, 32, 6, 59, 26)
    sketch.oval("#5d568c", 32, 6, 4)
    sketch.box("#5d568c", 15, 62, 49, 69, 3)
    return sketch.done()


def panel():
    sketch = Sketch(64, 64)
    sketch.box("#8a6fd0", 2, 2, 62, 62, 14)
    sketch.box("#2c2752", 6, 6, 58, 58, 10)
    for x in 10, 54:
        for y in 10, 54:
            sketch.polygon(GOLD, x - 9, y, x, y - 9, x + 9, y, x, y + 9)
            sketch.oval(AMBER, x, y, 3)
    return sketch.done()


def glow():
    image = Image.new("LA", (64, 64))
    image.putdata([(255, round(255 * max(0, 1 - math.hypot(x - 31.5, y - 31.5) / 32) ** 1.7))
                   for y in range(64) for x in range(64)])
    return image


def spark():
    sketch = Sketch(24, 24)
    sketch.polygon("white", 12, 1, 15, 9, 23, 12, 15, 15, 12, 23, 9, 15, 1, 12, 9, 9)
    return sketch.done()


def web():
    """Thin lines, which break up when they are drawn small without mipmaps."""
    sketch = Sketch(256, 256)
    spokes = [(math.cos(i * math.tau / 12), math.sin(i * math.tau / 12)) for i in range(13)]
    for x, y in spokes:
        sketch.line("white", 2, 128, 128, 128 + 126 * x, 128 + 126 * y)
    for radius in range(16, 120, 17):
        sketch.line("white", 2, *[128 + radius * along for spoke in spokes for along in spoke])
    return sketch.done().convert("LA")


def bitmap_font():
    face = ImageFont.truetype(str(GAME / "moth-sans.ttf"), 48)
    cells, lines = [], []
    for i, letter in enumerate(" !0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
        cell = Image.new("RGBA", (56, 52))
        pen = ImageDraw.Draw(cell)
        pen.text((4, 44), letter, "#b5452f", face, "ls", stroke_width=3)
        pen.text((4, 40), letter, GOLD, face, "ls", stroke_width=1)
        cells.append(cell)
        lines.append(f"char id={ord(letter)} x={i % 8 * 56} y={i // 8 * 52} width=56 height=52 "
                     f"xoffset=-4 yoffset=0 xadvance={round(face.getlength(letter)) + 3} "
                     "page=0 chnl=15")
    page = grid(cells, 8)
    save("art/arcade.png", page.quantize(48, Image.FASTOCTREE))
    save("art/arcade.fnt", "\n".join([
        'info face="Arcade" size=48 unicode=1 smooth=1',
        f"common lineHeight=52 base=40 scaleW={page.width} scaleH={page.height} pages=1 packed=0",
        'page id=0 file="arcade.png"', f"chars count={len(lines)}", *lines]))


def build():
    aseprite_sheet()
    packed_sheet()
    bitmap_font()
    save("art/coin.png", grid([coin(i * math.pi / 6) for i in range(6)], 6))
    for picture in lantern, panel, glow, spark, web:
        save(f"art/{picture.__name__}.png", picture())
