#!/usr/bin/env python3
"""Makes tests/win.replay again, after a change to the game: record.py MOTH"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GAME = Path(__file__).resolve().parent.parent
moth = sys.argv[1]

with tempfile.TemporaryDirectory() as folder:
    copy = shutil.copytree(GAME, Path(folder, "game"))
    shutil.copy(GAME / "source/bot.lua", copy / "tests/bot_test.lua")
    bot = subprocess.run([moth, "test", copy, "--filter", "bot_test", "--timeout", "300"],
                         stdout=subprocess.PIPE, text=True)
    lines = ["moth replay 1", "seed 0", "calendar 946684800", "ticks 0 AA"]
    for line in map(str.strip, bot.stdout.splitlines()):
        if line.startswith("> "):
            lines.append(line[2:])
        else:
            print(line)
    if bot.returncode:
        sys.exit("the bot did not win")
    unchecked = Path(folder, "bot.replay")
    unchecked.write_text("\n".join(lines + ["end\n"]))
    subprocess.run([moth, GAME, "--headless", "--backend", "software", "--replay", unchecked,
                    "--record", GAME / "tests/win.replay"], check=True)
