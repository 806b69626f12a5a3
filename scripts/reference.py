#!/usr/bin/env python3
"""reference.py [OUTPUT]: makes docs/reference.md from the annotations in runtime/."""
import re
import sys
from pathlib import Path

import definitions

# Each topic's guide, and the files of runtime/ that it is made from, in this order.
TOPICS = {
    "Games": ("games.md", "moth clock window data state_check"),
    "Objects": ("objects.md", "kinds objects object_lists schema object space camera"),
    "Input": ("input.md", "input"),
    "Images": ("images.md", "images canvases"),
    "Animation": ("animation.md", "sheets animations playback"),
    "Text": ("text.md", "fonts text"),
    "Tile maps": ("maps.md", "maps map_objects map_layers map_description"),
    "Drawing by hand": ("shapes.md", "gfx clips"),
    "Particles": ("particles.md", "emitters particles"),
    "Sound": ("sound.md", "sounds voices"),
    "Collision": ("collision.md", "body collision query"),
    "Timing": ("timing.md", "tasks tweens"),
    "Saves": ("saves.md", ""),
    "Scene tests": ("testing.md", "test testing"),
}
# Types whose topic is not that of their file.
MOVED = {"moth.save": "Saves", "moth.Played": "Scene tests", "moth.Direction": "Text",
         "moth.EmitterShape": "Particles",
         **dict.fromkeys(["moth.ShapeFields", "moth.SpriteFields", "moth.Join", "moth.Cap"],
                         "Drawing by hand")}
# What the manual calls a value of a class, where that is not the class's name in lower case.
VARIABLES = {"moth.Test": "t", "moth.MapLayer": "layer"}
INTRODUCTION = """# API reference

<!-- Made by scripts/reference.py from runtime/ and schema/schema.toml. Edit those. -->

Every name that a game can use, by topic. Arguments in `[brackets]` may be left out, and so may
fields with a `?`. An argument that is not described is a number, and a boolean option with no
default given is `false`. [Editors](editors.md) can show the same as you type.
"""

API = definitions.read()


def topic_of(name, entry):
    moved = MOVED.get(entry.get("owner", name))
    found = moved or next(
        (topic for topic, (_, files) in TOPICS.items() if entry["file"] in files.split()), None)
    return found or sys.exit(f"runtime/{entry['file']}.lua needs a place in TOPICS")


def title(name):
    owner, colon, method = name.partition(":")
    if colon:
        return f"{VARIABLES.get(owner, owner[5:].lower())}:{method}"
    return name[5:] if name[5:6].isupper() else name


def heading(name):
    """A type must not have the anchor of a topic or of a function."""
    return f"The {title(name)} type" if title(name)[0].isupper() else title(name)


def link(label, target):
    return f"[{label}](#{re.sub(r'[^a-z0-9_ -]', '', target.lower()).replace(' ', '-')})"


def show_type(written):
    def alternative(text):
        named = re.findall(r"moth\.\w+", text)
        code = "`" + re.sub(r"moth\.(?=[A-Z])", "", text) + "`"
        return link(code, heading(named[-1])) if named and "fun(" not in text else code
    parts = definitions.split(written, "|")
    return " or ".join(alternative(part) for part in parts if part != "any" or len(parts) == 1)


def table(first, members):
    """With a column of defaults, if any remark ends in one."""
    rows = [[first, "Type", "Default", "Meaning"]]
    for member in members:
        meaning, default = re.fullmatch(r"(.*?) ?(?:\(default: (.*)\))?", member["remark"]).groups()
        name = member["name"] + "?" * (member["optional"] and first != "Argument")
        rows.append([f"`{name}`", show_type(member["type"]), default or "", meaning])
    columns = [column for column in zip(*rows) if any(column[1:])]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
             for row in zip(*columns)]
    return "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:]])


def describe_function(name, function):
    signatures = function["signatures"]
    calls = ["`{}({})`".format(title(name), ", ".join(
        f"[{it['name']}]" if it["optional"] else it["name"] for it in signature))
        for signature in signatures]
    yield " or ".join(calls)
    arguments = {it["name"]: it for signature in reversed(signatures) for it in signature}
    order = dict.fromkeys(it["name"] for signature in signatures for it in signature)
    notable = [it for it in map(arguments.get, order) if it["remark"] or it["type"] != "number"]
    if notable:
        yield table("Argument", notable)
    results = [" ".join(filter(None, [
        f"*{it['name']}*:" * bool(it["name"]), show_type(it["type"]),
        f"({it['remark']})" * bool(it["remark"])])) for it in function["results"]]
    if results:
        yield "Returns " + ", ".join(results) + "."


def describe_class(name, entry):
    if entry["base"]:
        yield f"It has all that {show_type(entry['base'])} has."
    if entry["fields"]:
        yield table("Field", entry["fields"])


def describe_alias(_, alias):
    yield show_type(alias["type"])


def entries_of(topic):
    """Functions come first, and each class is followed by its own."""
    files = TOPICS[topic][1].split()

    def chosen(kind, describe):
        found = [(name, entry, describe) for name, entry in API[kind].items()
                 if topic_of(name, entry) == topic]
        return sorted(found, key=lambda it: (files + [it[1]["file"]]).index(it[1]["file"]))
    functions, classes = chosen("functions", describe_function), chosen("classes", describe_class)
    names = [name for name, _, _ in classes]
    yield from (it for it in functions if it[1]["owner"] not in names)
    for found in sorted(classes, key=lambda it: title(it[0])[0].isupper()):
        yield found
        yield from (it for it in functions if it[1]["owner"] == found[0])
    yield from chosen("aliases", describe_alias)


def reference():
    index, blocks = ["| Topic | Names |", "|---|---|"], []
    for topic, (guide, _) in TOPICS.items():
        entries = list(entries_of(topic))
        names = " ".join(link(f"`{title(name)}`", heading(name)) for name, _, _ in entries)
        index.append(f"| {link(topic, topic)} | {names} |")
        blocks.append(f"## {topic}")
        for name, entry, describe in entries:
            blocks += [f"### {heading(name)}", f"{entry['summary']} [Guide]({guide})",
                       *describe(name, entry)]
    return "\n\n".join([INTRODUCTION.rstrip(), "\n".join(index), *blocks]) + "\n"


if __name__ == "__main__":
    output = sys.argv[1] if sys.argv[1:] else definitions.RUNTIME.parent / "docs/reference.md"
    Path(output).write_text(reference(), encoding="utf-8")
