"""The tables on drawing, and on starting."""
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from measure import BUILD, MOTH, compare, heading, in_turn, moth, peer, run

# The name, the count, the picture, its filter, whether they spin, and how many frames a peer draws.
SCENES = (
    ("sparse", 2000, "disc.png", "nearest", False, 480),
    ("crowd", 50000, "disc.png", "nearest", False, 16),
    ("smoke", 5000, "smoke.png", "nearest", False, 48),
    ("spin", 10000, "disc.png", "nearest", True, 16),
    ("spin, linear filter", 10000, "disc.png", "linear", True, 16),
)
SILENT = {"SDL_AUDIODRIVER": "dummy"}


def each_scene():
    dice = random.Random(1)
    for name, count, image, filtering, spins, frames in SCENES:
        lines = [f"{image} {filtering}"]
        for _ in range(count):
            turn = dice.uniform(0, 2 * math.pi) if spins else 0
            scale = dice.uniform(0.75, 1.5) if spins else 1
            lines.append(f"{dice.randrange(1280)} {dice.randrange(720)} {turn} {scale}")
        Path("scene.txt").write_text("\n".join(lines) + "\n")
        yield name, frames


def software():
    heading("Software `render`", "pixman")
    for name, frames in each_scene():
        # The camera repeats every 16 frames, so both end on the same one.
        compare(name, lambda: moth(["render"], frames + 320, "sprites", "scene.txt"),
                lambda: peer(BUILD / "tests/bench/pixman-peer", "scene.txt", frames, "peer.png"))


def examples():
    print("\n| Example at 1920×1080, software | `script` + `queue` + `render`, ms | 99th |")
    print("|---|--:|--:|")
    for game in sorted((Path(__file__).resolve().parents[2] / "examples").iterdir()):
        # Each plays its recording, if it has one, for ten seconds.
        replay = [word for path in game.glob("tests/*.replay") for word in ("--replay", path)][:2]
        player = subprocess.Popen([MOTH, game, "--backend", "software", "--frames", "600", *replay,
                                   "--stats", "stats.json"], env={**os.environ, **SILENT})
        run("xdotool", "search", "--sync", "--pid", player.pid, "--all", "--name", ".",
            "windowmove", "%1", 0, 0, "windowsize", "%1", 1920, 1080)
        assert player.wait() == 0
        stats = json.loads(Path("stats.json").read_text())
        median, slow = (sum(stats[key].values()) - stats[key]["frame"] for key in ("ms", "ms_99th"))
        print(f"| {game.name} | {median:.1f} | {slow:.1f} |", flush=True)


def whole_run(*command):
    """The median time in ms, and peak memory in MiB, of a process from start to end."""
    samples = []
    for _ in range(7):
        start = time.monotonic()
        subprocess.run(["time", "-f", "%M", "-o", "memory.txt", *command], check=True)
        seconds = time.monotonic() - start
        samples.append((seconds * 1000, int(Path("memory.txt").read_text()) / 1024))
    return tuple(map(statistics.median, zip(*samples)))


def start():
    Path("empty").mkdir()
    Path("empty/main.lua").write_text("if love then love.draw = love.event.quit end")
    shutil.copy("love/conf.lua", "empty")
    ours, theirs = in_turn(
        lambda: whole_run(MOTH, "empty", "--backend", "software", "--frames", "1"),
        lambda: whole_run("love", "empty"))
    print("\n| An empty game: start, one frame, quit | Moth | LÖVE | Ratio |\n|---|--:|--:|--:|")
    for name, a, b in zip(("ms", "MiB at the peak"), ours, theirs):
        print(f"| {name} | {a:.0f} | {b:.0f} | {b / a:.1f}× |")
