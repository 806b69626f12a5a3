"""Runs Moth and a peer in turn, in the working folder, and prints a row of a table."""
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

BUILD = Path(sys.argv[1]).resolve()
MOTH = BUILD / "moth"
HEADLESS = ["--headless", "--backend", "software"]
ROUNDS = 3  # each side runs this often, in turn, and its best median counts


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def moth(phases, frames, *arguments, options=HEADLESS):
    """The median and 99th percentile of the sum of some phases, in ms."""
    run(MOTH, ".", "--frames", frames, *options,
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
