#!/usr/bin/env python3
"""Runs a game's scene tests on both backends and prints TAP: run.py MOTH GAME [OPTION...]

The games in this folder share its Lua files and a font. A game cannot read outside itself, so they
run from a copy that includes them."""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
moth, game, *options = sys.argv[1:]
game = Path(game).resolve()

with tempfile.TemporaryDirectory() as folder:
    junit, stage = Path(folder, "junit.xml"), game
    if game.parent == HERE:
        stage = shutil.copytree(game, Path(folder, game.name))
        for shared in *HERE.glob("*.lua"), HERE / "../../examples/gallery/moth-sans.ttf":
            shutil.copy(shared, stage)
    command = [moth, "test", stage, "--backend", "all", "--timeout", "120", "--junit", junit]
    status = subprocess.run(command + options, stdout=sys.stderr).returncode
    for name in "failures", "golden":
        if stage != game and (stage / "tests" / name).exists() and (status or options):
            shutil.copytree(stage / "tests" / name, game / "tests" / name, dirs_exist_ok=True)
    cases = list(ElementTree.parse(junit).iter("testcase")) if junit.exists() else []

print(f"1..{len(cases)}")
for number, case in enumerate(cases, 1):
    result = "ok" if case.find("failure") is None else "not ok"
    print(result, number, f"{case.get('classname')}: {case.get('name')}".replace("#", " "))
sys.exit(status)
