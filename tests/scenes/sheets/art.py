#!/usr/bin/env python3
"""Draws the sheet of these tests, and writes its JSON as Aseprite would."""
import json
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent
MILLISECONDS = [100, 50, 200, 100]


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def tag(name, direction, first=0, last=3, **more):
    return {"name": name, "from": first, "to": last, "direction": direction, **more}


# Frame n is a square whose red is n. Below them, the red and green of a panel count its bands.
strip = Image.new("RGB", (32, 20), (255, 0, 255))
for n in range(4):
    strip.paste((n + 1, 0, 0), (8 * n, 0, 8 * n + 8, 8))
for row, (top, bottom) in enumerate([(0, 3), (3, 7), (7, 12)]):
    for column, (left, right) in enumerate([(0, 2), (2, 8), (8, 12)]):
        strip.paste((64 * column + 64, 64 * row + 64, 0), (left, 8 + top, right, 8 + bottom))
strip.save(HERE / "strip.png", optimize=True)

frames = {f"strip {n}.aseprite": {"frame": rect(8 * n, 0, 8, 8), "duration": duration}
          for n, duration in enumerate(MILLISECONDS)}
frames["ui"] = {"frame": rect(0, 8, 32, 12)}
(HERE / "strip.json").write_text(json.dumps({"frames": frames, "meta": {
    "image": "strip.png",
    "frameTags": [
        tag("forward", "forward"), tag("reverse", "reverse"), tag("pingpong", "pingpong"),
        tag("pingpong_reverse", "pingpong_reverse"), tag("twice", "forward", 1, 2, repeat="2"),
        tag("thrice", "pingpong", 0, 2, repeat="3"), tag("still", "pingpong", 2, 2)],
    "slices": [
        {"name": "panel", "data": "wood", "keys": [{
            "frame": 4, "bounds": rect(0, 0, 12, 12), "center": rect(2, 3, 6, 4),
            "pivot": {"x": 0, "y": 0}}]},
        {"name": "hand", "keys": [
            {"frame": 1, "bounds": rect(1, 2, 3, 4), "pivot": {"x": 3, "y": 1}},
            {"frame": 3, "bounds": rect(6, 6, 4, 4)}, {"frame": 4, "bounds": rect(0, 0, 0, 0)}]}],
}}) + "\n")
