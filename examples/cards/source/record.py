#!/usr/bin/env python3
"""Makes tests/win.replay from the play of bot.lua: record.py PATH_TO_MOTH"""
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GAME = Path(__file__).resolve().parent.parent
moth, replay = sys.argv[1], GAME / "tests" / "win.replay"

with tempfile.TemporaryDirectory() as folder:
    copy = shutil.copytree(GAME, Path(folder, "game"))
    shutil.copy(GAME / "source" / "bot.lua", copy / "tests" / "bot_test.lua")
    output = subprocess.check_output([moth, "test", copy, "--filter", "bot_test"], text=True)

lines = ["moth replay 1", "seed 0", "calendar 946684800", "ticks 0 AA"]
lines += re.findall(r"^\s*> (.*)", output, re.MULTILINE) + ["end", ""]
replay.write_text("\n".join(lines))
subprocess.run([moth, GAME, "--headless", "--replay", replay, "--record", replay], check=True)
