"""The tables on what a game's scripts ask for."""
import shutil
import statistics
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from measure import HEADLESS, MOTH, ROUNDS, compare, heading, in_turn, moth, peer, run

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def scripts():
    heading("`script` + `queue`", "LÖVE")
    for name, scene, *sizes in (
        ("200,000 objects of one kind", "objects", 200000, 1),
        ("50,000 objects of 20 kinds", "objects", 50000, 20),
        ("2,000 objects of 20 kinds", "objects", 2000, 20),
        ("50,000 sprite calls", "calls", 50000),
    ):
        compare(name, lambda: moth(["script", "queue"], 60, scene, *sizes),
                lambda: peer("love", "love", scene, 60, "peer.png", *sizes))
    # Each has random numbers of its own, so these pictures are compared in blocks.
    compare("1,000,000 particles", lambda: moth(["script", "queue"], 30, "particles", 1000000),
            lambda: peer("love", "love", "particles", 30, "peer.png", 1000000), 80)


def worlds():
    print("\n| `script` + `queue` | All, ms | The part in view alone | Cost |\n|---|--:|--:|--:|")
    for name, scene, side in ("1,000,000 static objects", "static", 1000), (
            "a 4096×4096 map", "map", 4096):
        whole, part = in_turn(lambda: moth(["script", "queue"], 300, "world", scene, side),
                              lambda: moth(["script", "queue"], 300, "world", scene, 96))
        print(f"| {name} | {whole[0]:.2f} | {part[0]:.2f} | {whole[0] / part[0]:.1f}× |")


def draw_bitmap_font():
    font = ImageFont.truetype(DEJAVU, 12)
    page = Image.new("RGBA", (16 * 95, 16), (255, 255, 255, 0))
    lines = ["info size=12 unicode=1", "common lineHeight=14 base=12 pages=1",
             'page id=0 file="letters.png"']
    for i, character in enumerate(map(chr, range(32, 127))):
        ImageDraw.Draw(page).text((16 * i, 0), character, "white", font)
        width = round(font.getlength(character))
        lines.append(f"char id={ord(character)} x={16 * i} y=0 width={width} height=16 xoffset=0 "
                     f"yoffset=0 xadvance={width} page=0")
    page.save("letters.png")
    Path("letters.fnt").write_text("\n".join(lines) + "\n")


def text():
    heading("20,000 glyphs of changing text", "LÖVE")
    draw_bitmap_font()
    shutil.copy(DEJAVU, "letters.ttf")
    for name in "letters.png", "letters.fnt", "letters.ttf":
        shutil.copy(name, "love")
    # LÖVE rounds each advance of a TrueType font, so those pictures are compared in blocks.
    for name, path, block in ("BMFont", "letters.fnt", 1), ("TrueType", "letters.ttf", 80):
        compare(name, lambda: moth(["script", "queue"], 60, "text", 20000, path),
                lambda: peer("love", "love", "text", 60, "peer.png", 20000, path), block)


def collision():
    print("\n| 10,000 moving bodies, `script` + `queue` | ms | 99th |\n|---|--:|--:|")
    for scene, name in (
        ("boxes", "`moth.move`: boxes among 2,000 solid objects"),
        ("children", "`moth.move`: the same, as grandchildren of a scene"),
        ("tiles", "`moth.move`: circles in a map with slopes"),
        ("platformers", "`moth.move`: platformers in that map"),
        ("crowd", "`moth.move`: circles that also stop each other"),
        ("bullets", "bullets that enter 200 enemies"),
        ("sensors", "sensors that enter each other"),
    ):
        [(median, slow)] = in_turn(lambda: moth(["script", "queue"], 200, "collision", scene))
        print(f"| {name} | {median:.2f} | {slow:.2f} |", flush=True)


def pairs():
    print("\n| `pairs`, unchanged table | Repeatable, ns a key | Native | Cost |")
    print("|---|--:|--:|--:|")
    for size, kind in (8, "strings"), (100, "strings"), (10000, "strings"), (100, "tables"), (
            100, "numbers"):
        ours, native = in_turn(
            lambda: moth(["script"], 15, "pairs", size, kind, options=[*HEADLESS, "--seed", 1]),
            lambda: moth(["script"], 15, "pairs", size, kind))
        print(f"| {size:,} {kind} | {ours[0] / 2:.1f} | {native[0] / 2:.1f} "
              f"| {ours[0] / native[0]:.1f}× |", flush=True)


def tests():
    game = Path("suite")
    (game / "tests").mkdir(parents=True)
    for name in "bouncing.lua", "objects.lua", "dot.png":
        shutil.copy(name, game)
    (game / "main.lua").write_text('require "objects"(200, 4)')
    for file in range(10):
        (game / f"tests/part{file}_test.lua").write_text("""
            for i = 1, 10 do
              test("test " .. i, function(t)
                t:hold "right"
                t:step(600)
                t:snapshot("end" .. i)
              end)
            end""")
    seconds = []
    for options in [["--update"]] + [[]] * ROUNDS:
        start = time.monotonic()
        assert run(MOTH, "test", game, "--jobs", 2, *options).endswith(
            "100 passed, 0 failed\n")
        seconds.append(time.monotonic() - start)
    print("\n| 100 tests: 200 objects, 600 ticks, one 1280×720 snapshot | Seconds |\n|---|--:|")
    print(f"| comparing the goldens | {statistics.median(seconds[1:]):.2f} |")
    print(f"| writing them | {seconds[0]:.2f} |")
