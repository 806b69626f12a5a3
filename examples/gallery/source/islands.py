"""One island in each of Tiled's four orientations."""
import math
import random

from sketch import Sketch, grid, save

WATER, RIPPLE, SAND, GRASS, MEADOW, TREE, HOUSE = range(1, 8)

# The top face of a tile, at the bottom of a picture of 64 x 80, and the middle of that face.
# Faces overlap a little, or the ground would show through their soft edges.
FACES = {
    "square": ((0, 12, 64, 12, 64, 80, 0, 80), 48),
    "diamond": ((32, 45, 70, 64, 32, 83, -6, 64), 64),
    "hexagon": ((32, 12, 64, 28, 64, 66, 32, 82, 0, 66, 0, 28), 48),
}


def tile(shape, kind):
    face, y = FACES[shape]
    sketch = Sketch(64, 80)
    if kind in (WATER, RIPPLE):
        sketch.polygon("#3a78c2", *face)
        x = 22 if kind == WATER else 28
        sketch.line("#6fb1ec", 3, x, y + 1, x + 5, y - 2, x + 10, y + 1, x + 15, y - 2)
    elif kind == TREE:
        sketch.oval("#3d9668", 32, y + 5, 17, 7)
        sketch.box("#7a5240", 29, y - 10, 35, y + 6, 2)
        sketch.polygon("#1f6b58", 12, y - 4, 32, y - 34, 52, y - 4)
        sketch.polygon("#2c8767", 17, y - 20, 32, y - 46, 47, y - 20)
    elif kind == HOUSE:
        sketch.box("#fff1d6", 15, y - 18, 49, y + 8, 2)
        sketch.polygon("#e8615a", 8, y - 15, 32, y - 40, 56, y - 15)
        sketch.box("#7a5240", 27, y - 7, 37, y + 8, 2)
    else:
        sketch.polygon({SAND: "#f0d49a", GRASS: "#63c283", MEADOW: "#58b67b"}[kind], *face)
    return sketch.done()


def tileset(shape):
    save(f"maps/{shape}.png", grid([tile(shape, kind) for kind in range(1, 8)], 7))
    save(f"maps/{shape}.tsx", f"""<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="{shape}" tilewidth="64" tileheight="80" tilecount="7" columns="7">
 <image source="{shape}.png" width="448" height="80"/>
 <tile id="0" type="water">
  <animation><frame tileid="0" duration="600"/><frame tileid="1" duration="600"/></animation>
 </tile>
 <tile id="2" type="sand"/>
 <tile id="3" type="grass"/>
 <tile id="4" type="grass"/>
</tileset>""")


def island(columns, rows):
    chance, ground, props = random.Random(4), [], []
    for row in range(rows):
        for column in range(columns):
            out = math.hypot((2 * column + 1) / columns - 1, (2 * row + 1) / rows - 1)
            out += chance.uniform(-0.07, 0.07)
            green = MEADOW if (column + row) % 2 else GRASS
            ground.append(WATER if out > 0.84 else SAND if out > 0.64 else green)
            props.append(chance.choice([0, 0, 0, 0, TREE, TREE]) if out <= 0.64 else 0)
    props[rows // 2 * columns + columns // 2] = HOUSE
    return {"ground": ground, "props": props}


def write_map(name, shape, columns, rows, tile_height, attributes):
    lines = ['<?xml version="1.0" encoding="UTF-8"?>',
             f'<map version="1.8" {attributes} renderorder="right-down" width="{columns}" '
             f'height="{rows}" tilewidth="64" tileheight="{tile_height}" infinite="0">',
             f' <tileset firstgid="1" source="{shape}.tsx"/>']
    for number, (layer, cells) in enumerate(island(columns, rows).items(), 1):
        csv = ",\n".join(",".join(map(str, cells[at:at + columns]))
                         for at in range(0, len(cells), columns))
        lines += [f' <layer id="{number}" name="{layer}" width="{columns}" height="{rows}">',
                  '  <data encoding="csv">', csv, "</data>", " </layer>"]
    save(f"maps/{name}.tmx", "\n".join(lines + ["</map>"]))


def build():
    for shape in FACES:
        tileset(shape)
    stagger = 'staggeraxis="y" staggerindex="odd"'
    write_map("orthogonal", "square", 13, 6, 64, 'orientation="orthogonal"')
    write_map("isometric", "diamond", 9, 9, 32, 'orientation="isometric"')
    write_map("staggered", "diamond", 10, 17, 32, f'orientation="staggered" {stagger}')
    write_map("hexagonal", "hexagon", 12, 7, 64,
              f'orientation="hexagonal" hexsidelength="32" {stagger}')
