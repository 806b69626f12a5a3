#!/usr/bin/env python3
"""Makes tests/win.replay again, from the keys that bot.lua presses: record.py MOTH"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GAME = Path(__file__).resolve().parent.parent
moth = sys.argv[1]

with tempfile.TemporaryDirectory() as folder:
    copy = shutil.copytree(GAME, Path(folder, "game"), ignore=shutil.ignore_patterns("*_test.lua"))
    shutil.copy(GAME / "source/bot.lua", copy / "tests/bot_test.lua")
    bot = subprocess.run([moth, "test", copy], stdout=subprocess.PIPE, text=True)
    lines = [line.strip() for line in bot.stdout.splitlines()]
    if bot.returncode:
        sys.exit("\n".join(line for line in lines if not line.startswith("> ")))
    keys = [line[2:] for line in lines if line.startswith("> ")]
    unchecked = Path(folder, "bot.replay")
    unchecked.write_text("\n".join(
        ["moth replay 1", "seed 0", "calendar 946684800", "ticks 0 AA", *keys, "end\n"]))
    subprocess.run([moth, GAME, "--headless", "--backend", "software", "--replay", unchecked,
                    "--record", GAME / "tests/win.replay"], check=True)
