#!/usr/bin/env python3
"""Writes the tilesets, the backgrounds and three Tiled maps, over any edits made in Tiled.

A profile goes from left to right: a number is so many flat columns, / and \\ are slopes, < and >
gentle ones, +2 and -2 steps, and ~3 is water. Things stand at a column and at a height in tiles,
which is the ground's if it is left out."""
import random
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import scenery
from pixels import GAME, blank, save

ROWS = 16
LEVELS = {
    "meadow": dict(
        title="Poppy Meadow",
        sky=("45306a 8a4a80 d9707a f7a66a ffd98a", 14, (250, 62, 16)),
        tints=dict(clouds="ffb89a", mountains="d07884", town="8c4c7c", pines="583a68",
                   props="ffffff"),
        profile=r"10 < 5 +1 4 \ \ 7 ~2 6 / / 5 ~7 7 > > 13",
        planks=[(24, 3, 6), (47, 3, 5), (54, 3, 7)], thorns=[], fences=[6, 7, 8, 33, 34, 67, 68],
        props=dict(cottage=[2], tree=[18, 35, 57], bush=[9, 28, 43, 53, 74]),
        hero=[5], lamp=[14, 42, 65], beacon=[71], soot=[27, 36, 56], bat=[], raft=[],
        firefly=[(9, 4), (11, 5), (19, 7), (24, 7), (25, 8), (26, 7), (30, 5), (31, 5), (39, 6),
                 (47, 6), (48, 7), (49, 6), (54, 8), (56, 9), (61, 5)],
        sign=[(8, "Light every lamp,\nthen the beacon"), (16, "Space jumps:\nhold it for more"),
              (23, "Land on soots\nto put them out"), (53, "Press down to\ndrop off planks")]),
    "marsh": dict(
        title="Reed Marsh",
        sky=("1d1c48 353572 62508e b06c90 f09c84", 60, (70, 62, 11)),
        tints=dict(clouds="c088b0", mountains="806098", town="484278", pines="2c3058",
                   props="b8b0e0"),
        profile=r"8 ~9 7 / 8 ~3 5 +5 6 \ \ \ 6 ~10 5 > > 11",
        planks=[(37, 3, 6), (38, 3, 8), (20, 2, 6), (51, 3, 9)], thorns=[28, 29, 69],
        fences=[1, 2, 44, 45, 76, 77],
        props=dict(cottage=[43], tree=[3, 26, 53, 76], bush=[6, 22, 31, 67, 84]),
        hero=[3], lamp=[18, 46, 67], beacon=[81], soot=[22, 53, 77],
        bat=[(34, 8), (61, 9)], raft=[(9, 3, 6, 0), (57, 6, 7, 0)],
        firefly=[(11, 4), (13, 5), (15, 4), (20, 8), (21, 8), (28, 7), (29, 7), (34, 6), (38, 7),
                 (39, 10), (51, 10), (53, 11), (59, 7), (63, 7), (69, 9)],
        sign=[(6, "Wait for the ferry")]),
    "hill": dict(
        title="Beacon Hill",
        sky=("0e0e26 171c44 223464 36548a 5c80a8", 150, (240, 44, 12)),
        tints=dict(clouds="6078b0", mountains="405a88", town="263660", pines="1a2244",
                   props="7890d0"),
        profile=r"7 ~3 3 ~3 +1 7 ~4 +5 8 ~11 -3 10 ~10 4 < / / 12",
        planks=[(37, 2, 8), (41, 3, 7), (30, 2, 12)], thorns=[50, 51, 32], fences=[0, 1, 75, 76],
        props=dict(cottage=[18], tree=[2, 48, 77], bush=[11, 33, 54, 67, 84]),
        hero=[3], lamp=[21, 28, 47, 67], beacon=[81], soot=[18, 54, 76],
        bat=[(11, 7), (40, 12), (61, 9)], raft=[(24.5, 4, 0, -5), (57, 6, 7, 0)],
        firefly=[(8, 5), (14, 6), (24, 7), (25, 9), (30, 13), (31, 13), (35, 11), (38, 9), (42, 8),
                 (50, 9), (51, 9), (59, 7), (63, 7), (71, 8), (73, 10)],
        sign=[]),
}


def add(parent, tag, properties=None, **attributes):
    element = SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})
    if properties:
        holder = SubElement(element, "properties")
        for name, value in properties.items():
            kind = {bool: "bool", int: "int", str: "string"}[type(value)]
            add(holder, "property", name=name, type=kind,
                value=str(value).lower() if kind == "bool" else value)
    return element


def write(root, name):
    indent(root, " ")
    ElementTree(root).write(GAME / "levels" / name, "UTF-8", xml_declaration=True)


def start(tag, properties=None, **attributes):
    return add(Element("file"), tag, properties, version="1.10", **attributes)


def add_shape(tile, name):
    shapes = add(tile, "objectgroup", draworder="index")
    if name in scenery.SLOPES:
        left, right = scenery.SLOPES[name]
        corners = dict.fromkeys([(0, left), (16, right), (16, 16), (0, 16)])
        add(add(shapes, "object", id=1, x=0, y=0), "polygon",
            points=" ".join(f"{x},{y}" for x, y in corners))
    else:
        add(shapes, "object", id=1, x=0, y=0, width=16, height=5 if name == "plank" else 16)


def write_tiles():
    """Returns the id of each name."""
    root = start("tileset", name="tiles", tilewidth=16, tileheight=16, tilecount=56, columns=8)
    add(root, "image", source="../art/tiles.png", width=128, height=112)
    image, ids, count = blank(128, 112)[0], {}, 0
    for name, frames in scenery.tiles().items():
        ids[name] = count + 1
        tile = add(root, "tile", {"one_way": True} if name == "plank" else None, id=count)
        if name.startswith(("top", "under", "deep", "up", "down", "plank")):
            add_shape(tile, name)
        animation = add(tile, "animation") if len(frames) > 1 else None
        for frame in frames:
            image.paste(frame, (count % 8 * 16, count // 8 * 16))
            if animation is not None:
                add(animation, "frame", tileid=count, duration=180 if name == "water" else 340)
            count += 1
    save(image, "tiles")
    write(root, "tiles.tsx")
    return ids


def write_props():
    """Returns the id and the size of each name."""
    images = scenery.props()
    root = start("tileset", name="props", tilewidth=72, tileheight=88, tilecount=len(images),
                 columns=0, objectalignment="bottom")
    for number, (name, image) in enumerate(images.items()):
        save(image, name)
        add(add(root, "tile", id=number), "image", source=f"../art/{name}.png",
            width=image.width, height=image.height)
    write(root, "props.tsx")
    return {name: (57 + number, *image.size) for number, (name, image) in enumerate(images.items())}


def survey(profile):
    """The height and the top tile of each column; water has no height."""
    slopes = {"/": ["up"], "\\": ["down"], "<": ["up1", "up2"], ">": ["down1", "down2"]}
    columns, height = [], 3
    for word in profile.split():
        if word in slopes:
            height += word in "/<"
            columns += [(height, name) for name in slopes[word]]
            height -= word in "\\>"
        elif word[0] == "~":
            columns += [(0, None)] * int(word[1:])
        elif word[0] in "+-":
            height += int(word)
        else:
            columns += [(height, "top")] * int(word)
    return columns


def lay_tiles(level, columns):
    """The names of tiles by column and height, for each layer."""
    behind, ground, water, chance = {}, {}, {}, random.Random(level["title"])
    for x, (height, top) in enumerate(columns):
        for y in range(1, height + 1):
            sides = "".join(side for side, other in (("l", x - 1), ("r", x + 1))
                            if 0 <= other < len(columns) and columns[other][0] < y)
            if top != "top" and y >= height - 1:
                ground[x, y] = top if y == height else "under_" + top
            else:
                ground[x, y] = ("top", "under", "deep")[min(2, height - y)] + sides
        if top is None:
            water[x, 2], water[x, 1] = "water", "depths"
            if columns[x - 1][1] or columns[x + 1][1]:
                behind[x, 2] = "reeds"
        elif top == "top" and chance.random() < 0.7:
            behind[x, height + 1] = chance.choice(["grass", "grass", "daisies", "poppies"])
    for name, key in ("fence", "fences"), ("thorns", "thorns"):
        behind.update({(x, columns[x][0] + 1): name for x in level[key]})
    for left, width, height in level["planks"]:
        ground.update({(x, height): "plank" for x in range(left, left + width)})
        for x in left, left + width - 1:
            behind.update({(x, y): "post" for y in range(columns[x][0] + 1, height + 1)})
    return {"plants": behind, "ground": ground, "water": water}


def add_things(group, level, columns):
    def point(kind, place, properties=None):
        x, height = place if isinstance(place, tuple) else (place, columns[place][0])
        add(add(group, "object", properties, type=kind, x=int(x * 16 + 8), y=(ROWS - height) * 16),
            "point")

    for x, text in level["sign"]:
        point("sign", x, {"message": text})
    for kind in "beacon", "lamp", "firefly", "soot", "bat":
        for place in level[kind]:
            point(kind, place)
    for x, height, across, down in level["raft"]:
        point("raft", (x, height), {"travel_x": across * 16, "travel_y": down * 16})
    for x in level["thorns"]:
        add(group, "object", type="thorns", x=x * 16 + 3, y=(ROWS - columns[x][0]) * 16 - 8,
            width=10, height=8)
    point("hero", level["hero"][0])


def write_level(name, level, ids, props):
    columns = survey(level["profile"])
    size = dict(width=len(columns), height=ROWS)
    root = start("map", {"title": level["title"]}, orientation="orthogonal",
                 renderorder="right-down", **size, tilewidth=16, tileheight=16, infinite=0,
                 parallaxoriginx=-160, parallaxoriginy=90 - ROWS * 16)
    add(root, "tileset", firstgid=1, source="tiles.tsx")
    add(root, "tileset", firstgid=57, source="props.tsx")
    save(scenery.sky(*level["sky"]), "sky_" + name)
    for picture, parallax in ("sky_" + name, 0), *BACKDROP.items():
        tint = {"tintcolor": "#" + level["tints"][picture]} if picture in level["tints"] else {}
        top = ROWS * 16 - (204 if parallax >= 0.1 else 180)
        layer = add(root, "imagelayer", name=picture, offsety=top, repeatx=1,
                    parallaxx=parallax, parallaxy=parallax, **tint)
        add(layer, "image", source=f"../art/{picture}.png")
    group = add(root, "objectgroup", name="props", tintcolor="#" + level["tints"]["props"])
    for prop, places in level["props"].items():
        for x in places:
            gid, width, height = props[prop]
            add(group, "object", gid=gid, x=x * 16 + 8, y=(ROWS - columns[x][0]) * 16,
                width=width, height=height)
    for title, cells in lay_tiles(level, columns).items():
        rows = (",".join(str(ids.get(cells.get((x, y)), 0)) for x in range(len(columns)))
                for y in range(ROWS, 0, -1))
        data = add(add(root, "layer", name=title, **size), "data", encoding="csv")
        data.text = "\n" + ",\n".join(rows) + "\n"
    add_things(add(root, "objectgroup", name="things"), level, columns)
    for counter, elements in ("nextobjectid", list(root.iter("object"))), ("nextlayerid", root[3:]):
        for number, element in enumerate(elements, 1):
            element.set("id", str(number))
        root.set(counter, str(len(elements) + 1))
    write(root, name + ".tmx")


BACKDROP = {"clouds": 0.05, "mountains": 0.1, "town": 0.25, "windows": 0.25, "pines": 0.5}
pictures = scenery.clouds(), scenery.mountains(), *scenery.town(), scenery.pines()
for picture_name, picture_image in zip(BACKDROP, pictures):
    save(picture_image, picture_name)
tile_ids, prop_ids = write_tiles(), write_props()
for level_name, plan in LEVELS.items():
    write_level(level_name, plan, tile_ids, prop_ids)
