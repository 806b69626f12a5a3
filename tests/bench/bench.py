"""Runs Moth and its peers in turn on the same scenes: bench.py BUILD [TABLE...]"""
import contextlib
import json
import math
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()
DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
ROUNDS = 3  # each side runs this often, in turn, and its best median counts


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def moth(phases, frames, *arguments, options=()):
    """The median and 99th percentile of the sum of some phases, in ms."""
    run(BUILD / "moth", ".", "--headless", "--backend", "software", "--frames", frames, *options,
        "--stats", "stats.json", "--screenshot", "moth.png", "--", *arguments)
    stats = json.loads(Path("stats.json").read_text())
    return tuple(sum(stats[key][phase] for phase in phases) for key in ("ms", "ms_99th"))


def peer(*command):
    times = sorted(map(float, run(*command).split()))
    return statistics.median(times), times[math.ceil(0.99 * len(times)) - 1]


def in_turn(*sides):
    return [min(results) for results in zip(*([side() for side in sides] for _ in range(ROUNDS)))]


def picture_gap(block):
    """The mean difference of a channel between the two last frames. Fails if they differ."""
    ours, theirs = (Image.open(name).convert("RGB").reduce(block)
                    for name in ("moth.png", "peer.png"))
    gap = statistics.mean(ImageStat.Stat(ImageChops.difference(ours, theirs)).mean)
    if gap > (1 if block == 1 else 12) or not ours.getbbox():
        sys.exit(f"Moth and its peer drew different pictures: {gap:.2f} apart on average")
    return gap


def heading(title, peer_name):
    print(f"\n| {title} | Moth, ms | 99th | {peer_name}, ms | 99th | Ratio | Picture gap |")
    print("|---|--:|--:|--:|--:|--:|--:|")


def compare(name, ours, theirs, block=1):
    ours, theirs = in_turn(ours, theirs)
    print(f"| {name} | {ours[0]:.2f} | {ours[1]:.2f} | {theirs[0]:.2f} | {theirs[1]:.2f} "
          f"| {theirs[0] / ours[0]:.1f}× | {picture_gap(block):.2f} |", flush=True)


def draw_round(name, size, alpha_at):
    picture = Image.new("RGBA", (size, size))
    for y in range(size):
        for x in range(size):
            radius = math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2)
            alpha = round(255 * min(1, max(0, alpha_at(radius))))
            picture.putpixel((x, y), (80 + 170 * x // size, 60 + 180 * y // size, 200, alpha))
    picture.save(name)


def software():
    heading("Software `render`", "pixman")
    dice = random.Random(1)
    for name, count, image, filtering, spins, frames in (
        ("sparse", 2000, "disc.png", "nearest", False, 1000),
        ("crowd", 50000, "disc.png", "nearest", False, 60),
        ("smoke", 5000, "smoke.png", "nearest", False, 120),
        ("spin", 10000, "disc.png", "nearest", True, 25),
        ("spin, linear filter", 10000, "disc.png", "linear", True, 12),
    ):
        lines = [f"{image} {filtering}"]
        for _ in range(count):
            turn = dice.uniform(0, 2 * math.pi) if spins else 0
            scale = dice.uniform(0.75, 1.5) if spins else 1
            lines.append(f"{dice.randrange(1280)} {dice.randrange(720)} {turn} {scale}")
        Path("scene.txt").write_text("\n".join(lines) + "\n")
        # The camera repeats every 16 frames, so both end on the same one.
        compare(name, lambda: moth(["render"], frames + 320, "sprites", "scene.txt"),
                lambda: peer(BUILD / "tests/bench/pixman-peer", "scene.txt", frames, "peer.png"))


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
            lambda: moth(["script"], 15, "pairs", size, kind, options=["--seed", 1]),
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
        assert run(BUILD / "moth", "test", game, "--jobs", 2, *options).endswith(
            "100 passed, 0 failed\n")
        seconds.append(time.monotonic() - start)
    print("\n| 100 tests: 200 objects, 600 ticks, one 1280×720 snapshot | Seconds |\n|---|--:|")
    print(f"| comparing the goldens | {statistics.median(seconds[1:]):.2f} |")
    print(f"| writing them | {seconds[0]:.2f} |")


def main():
    tables = {table.__name__: table for table in (software, scripts, text, collision, pairs, tests)}
    chosen = sys.argv[2:] or list(tables)
    if set(chosen) - set(tables):
        sys.exit(f"The tables are: {', '.join(tables)}")
    print(run(BUILD / "moth", "info"), end="")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(HERE / "moth", ".", dirs_exist_ok=True)
        shutil.copytree(HERE / "love", "love")
        draw_round("disc.png", 32, lambda radius: 15.5 - radius)
        draw_round("smoke.png", 64, lambda radius: 0.6 * (1 - radius / 32))
        draw_round("dot.png", 4, lambda radius: 3 - radius)
        for game in ".", "love":
            shutil.copy(HERE / "bouncing.lua", game)
            shutil.copy(HERE / "wording.lua", game)
        shutil.copy("dot.png", "love")
        for name in chosen:
            tables[name]()


main()
