#!/usr/bin/env python3
"""Reads the public API out of the LuaLS annotations in runtime/ and those of the schema.

A class or alias is public when its name starts with "moth". A function is public when it is put
into the table of such a class, where it is written or by an assignment.

definitions.py OUTPUT writes them all as one file for editors."""
import json
import re
import sys
from pathlib import Path

import schema

RUNTIME = Path(__file__).resolve().parents[1] / "runtime"
NOTES = r"^((?: *---.*\n)+)"
# `objects.spawn`, `layers.Layer.to_cell` or `require("kinds").create`.
BORROWED = r'(?:require\("(\w+)"\)|(?:\w+\.)?(\w+))\.(\w+)'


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


def take_type(text):
    """The type at the start of a text, and the rest."""
    words, count = split(text, " "), 1
    while "fun(" in words[0] and words[count - 1].endswith((":", ",")):
        count += 1
    return " ".join(words[:count]), " ".join(words[count:])


def member(text, above=()):
    """From "name? type and a remark", and the lines that begin the remark."""
    name, rest = re.match(r"\s*([^\s:]+):? (.*)", text).groups()
    written, remark = take_type(rest)
    return {"name": name.rstrip("?"), "optional": name.endswith("?") or name == "...",
            "type": written, "forms": forms(written), "remark": " ".join([*above, remark]).strip()}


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
    if re.fullmatch(r'".*"|true|false|-?\d+', text):
        return {"name": "literal", "value": json.loads(text)}
    return {"name": text}


def results(text):
    """From "type name, type name and a remark", or from "type # a remark"."""
    written, rest = take_type(text)
    name, _, remark = ("", "", rest) if written.endswith(",") else rest.partition(" ")
    result = {"type": written.rstrip(","), "name": name.strip("#,"), "remark": ""}
    if (written + name).endswith(","):
        return [result, *results(remark)]
    return [{**result, "remark": remark}]


def lines_of(notes):
    return [line.strip()[3:] for line in notes.splitlines()]


def tagged(lines, tag):
    return [line[len(tag) + 2:] for line in lines if line.startswith(f"@{tag} ")]


def read_function(lines, name, listed):
    parameters = [member(line) for line in tagged(lines, "param")]
    if ", ".join(parameter["name"] for parameter in parameters) != listed:
        raise ValueError(f"{name}({listed}) needs an @param for each argument")
    overloads = [members(split(line, ":")[0][4:-1]) for line in tagged(lines, "overload")]
    return {"summary": " ".join(line for line in lines if not line.startswith("@")),
            "signatures": [parameters, *overloads], "lines": lines,
            "results": [result for line in tagged(lines, "return") for result in results(line)]}


def read_types(api, lines, file):
    """Adds the public classes and aliases of one block of notes. Gives the last class."""
    above, found = [], None
    for line in lines:
        if not line.startswith("@"):
            above.append(line)
            continue
        entry = {"summary": " ".join(above), "file": file, "lines": [*above, line]}
        if match := re.match(r"@class (\(partial\) )?(moth[\w.]*)(?:: (\S+))?$", line):
            entry.update(base=match[3], fields=[], open=False, partial=bool(match[1]))
            found = match[2]
            if above or found not in api["classes"]:  # another file may only add methods
                api["classes"][found] = entry
        elif match := re.match(r"@alias (moth\S+) (.*)", line):
            api["aliases"][match[1]] = {**entry, "type": match[2], "forms": forms(match[2])}
        elif found and line.startswith("@field "):
            owner = api["classes"][found]
            if line.startswith("@field ["):
                owner["open"] = True
            else:
                owner["fields"].append(member(line[7:], above))
        above = []
    return found


def assignments(source, variable):
    """Each key of a table that is given a function from elsewhere, with the match of that."""
    constructor = re.search(rf"^(?:local )?{variable} = {{(.*?)}}$", source, re.M | re.S)
    pairs = re.findall(r"(\w+) = ([^,\s]+)", constructor[1]) if constructor else []
    for keys, values in re.findall(rf"^({variable}\.[\w., ]+) = (.*)", source, re.M):
        pairs += zip(re.findall(r"\.(\w+)", keys), values.split(", "))
    return [(key, match) for key, value in pairs if (match := re.fullmatch(BORROWED, value))]


def read():
    """Gives the functions, classes and aliases, each by the name that a game knows it by."""
    sources = {path.stem: path.read_text(encoding="utf-8")
               for path in sorted(RUNTIME.rglob("*.lua"))}
    sources["schema"] = "\n".join(schema.public_annotations())
    api = {"functions": {}, "classes": {}, "aliases": {}}
    written, tables = {}, []
    for file, source in sources.items():
        for notes, variable in re.findall(NOTES + r"(?:(?:local )?([\w.]+) = )?", source, re.M):
            if (name := read_types(api, lines_of(notes), file)) and variable:
                tables.append((name, variable, file))
        for notes, variable, joint, key, listed in re.findall(
                r"^((?:---.*\n)*)function (?:([\w.]+)([.:]))?(\w+)\((.*)\)", source, re.M):
            written[variable, key] = (lines_of(notes), joint, listed, file)

    def publish(name, key, found):
        lines, joint, listed, file = found
        public = name + joint + key
        api["functions"][public] = {**read_function(lines, public, listed), "file": file,
                                    "owner": name, "method": joint == ":"}

    for name, variable, file in tables:
        for key, match in assignments(sources[file], re.escape(variable)):
            module = match[2] or re.search(r"^return (\w+)", sources[match[1]], re.M)[1]
            if (module, match[3]) in written:
                publish(name, key, written[module, match[3]])
        for (owner, key), found in written.items():
            if owner == variable and found[3] == file:
                publish(name, key, found)
    for (owner, key), found in written.items():
        if not owner and sources[found[3]].startswith("---@meta"):
            publish("", key, found)
    return api


def fields_of(api, name):
    """Those of a class, and then those that it inherits."""
    owner = api["classes"].get(name)
    return owner["fields"] + fields_of(api, owner["base"]) if owner else []


def field_line(field, mark, written):
    if field["remark"]:
        written += " # " + field["remark"]
    return f"@field {field['name']}{mark} {written}"


def class_lines(api, name):
    """An open class is an object. Only its game knows which optional fields it has, and what its
    methods take, so those get a second type that stills the editor's doubts.
    A partial class is what such an object is made from, and gets the strict types."""
    entry = api["classes"][name]
    if entry["partial"]:
        fields = [field_line(field, "?", field["type"]) for field in fields_of(api, name)]
        return [*entry["lines"][:-1], "@class " + name, *fields, "@field [string] any"]
    lines = list(entry["lines"])
    for field in entry["fields"]:
        loose = ""
        if entry["open"] and field["optional"]:
            loose = "(fun(self: moth.Object))|" if field["type"].startswith("fun") else "any|"
        lines.append(field_line(field, "?" * field["optional"], loose + field["type"]))
    return lines + ["@field [string] any"] * entry["open"]


def editor_file(api):
    blocks = ["---@meta\n-- Moth's API, for the Lua language server. Made from Moth's source."]

    def add(lines, *code):
        blocks.append("\n".join(["---" + line for line in lines] + list(code)))

    def add_functions(owner, variable):
        for name, function in api["functions"].items():
            if function["owner"] == owner:
                listed = ", ".join(parameter["name"] for parameter in function["signatures"][0])
                add(function["lines"], f"function {variable}{name[len(owner):]}({listed}) end")

    for name in sorted(api["classes"]):
        variable = name.rpartition(".")[2]
        if any(function["owner"] == name for function in api["functions"].values()):
            add(class_lines(api, name), f"{'' if name == 'moth' else 'local '}{variable} = {{}}")
            add_functions(name, variable)
        else:
            add(class_lines(api, name))
    for entry in api["aliases"].values():
        add(entry["lines"])
    add_functions("", "")
    library = (RUNTIME / "types/library.lua").read_text(encoding="utf-8")
    return "\n\n".join(blocks) + library.removeprefix("---@meta")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(editor_file(read()), encoding="utf-8")
