"""Reads the public API out of the LuaLS annotations in runtime/."""
import re
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "runtime"
# Functions and classes that a game knows under another name than their file does.
RENAMED = {"text.draw": "gfx.text", "clips.draw": "gfx.clip", "maps.load": "map",
           "Layer": "MapLayer"}
TABLES = {"moth.": "", "data.json.": "json.", "data.save.": "save.", "shapes.": "gfx.",
          "gfx.": "gfx.", "input.": "input.", "query.": "query.", "particles.": "particles."}


def split(text, separator):
    """At the separators that no brackets enclose."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def member(text):
    """From "name? type and a remark"."""
    name, rest = re.match(r"\s*([^\s:]+):? (.*)", text).groups()
    return {"name": name.rstrip("?"), "optional": name.endswith("?") or name == "...",
            "forms": forms(split(rest, " ")[0])}


def members(text):
    return [member(part) for part in split(text, ",") if part.strip()]


def forms(text):
    """The alternatives of a type."""
    return [form(part.strip().rstrip("?")) for part in split(text, "|")]


def form(text):
    if text.startswith("fun"):
        return {"name": "function"}
    if text.endswith("[]"):
        return {"name": "list", "items": forms(re.sub(r"^\((.*)\)$", r"\1", text[:-2]))}
    if text.startswith("table<"):
        keys, items = split(text[6:-1], ",")
        return {"name": "pairs", "keys": forms(keys), "items": forms(items)}
    if text.startswith("{"):
        return {"name": "record", "fields": members(text[1:-1])}
    if text.startswith('"') or text in ("true", "false"):
        return {"name": "literal", "value": {"true": True, "false": False}.get(text, text[1:-1])}
    return {"name": text}


def public_names(name, exported):
    if ":" in name:
        owner, method = name.split(":")
        return [f"moth.{RENAMED.get(owner, owner)}:{method}"]
    names = [exported.get(name), RENAMED.get(name)]
    names += [public + name[len(own):] for own, public in TABLES.items() if name.startswith(own)]
    return ["moth." + name for name in names if name]


def read_functions(source, exported):
    for notes, name, listed in re.findall(
            r"^((?:---.*\n)*)function ([\w.:]+)\((.*)\)", source, re.M):
        parameters = [member(line) for line in re.findall(r"@param (.*)", notes)]
        overloads = [members(split(line, ":")[0][1:-1])
                     for line in re.findall(r"@overload fun(.*)", notes)]
        for public in public_names(name, exported):
            if ", ".join(parameter["name"] for parameter in parameters) != listed:
                raise ValueError(f"{name}({listed}) needs an @param for each argument")
            yield public, [parameters, *overloads]


def read():
    """Gives the signatures of each function, the fields of each class, and the aliases."""
    source = "\n".join(path.read_text() for path in sorted(RUNTIME.rglob("*.lua")))
    exported = {f"{required or local}.{function}": name for name, required, local, function in
                re.findall(r'^  (\w+) = (?:require\("(\w+)"\)|(\w+))\.(\w+),',
                           (RUNTIME / "moth.lua").read_text(), re.M)}
    classes, bases = {}, {}
    for name, base, lines in re.findall(
            r"^---@class (moth[\w.]*)(?:: (\S+))?\n((?:---@field.*\n)*)", source, re.M):
        classes.setdefault(name, []).extend(map(member, re.findall(r"@field (\w.*)", lines)))
        bases[name] = base

    def with_inherited(name):
        return classes[name] + with_inherited(bases[name]) if name else []
    return {
        "functions": dict(read_functions(source, exported)),
        "classes": {name: with_inherited(name) for name in classes},
        "bases": {name: base for name, base in bases.items() if base},
        "aliases": {name: forms(split(rest, " ")[0])
                    for name, rest in re.findall(r"^---@alias (moth\S+) (.*)", source, re.M)},
    }
