"""A garden seen from the side: its tiles, and a level as LDtk saves it."""
import uuid

from sketch import Sketch, grid, save

CELL = 64
PLAN = [
    "............................",
    "............................",
    "............................",
    "..................c.c.......",
    "..........c.c.....f.g.......",
    "...........m.....#####......",
    "..........####..........c...",
    ".L.f...c...............g.L..",
    "#####.g.S......m.S.f..######",
    "##########.f..##############",
    "############################",
    "############################",
]
PLANTS = {"g": 8, "f": 9, "m": 10}
ENTITIES = {"c": "Coin", "L": "Lantern", "S": "Sprout"}


def earth(top, left, right):
    """The arguments say which sides are open to the air."""
    sketch = Sketch(CELL, CELL)
    x0, x1 = 0 if left else -20, 64 if right else 84
    sketch.box("#3d3260", x0, 0 if top else -20, x1, 84, 14)
    sketch.oval("#483c70", 18, 44, 7, 4)
    sketch.oval("#342a54", 46, 54, 5, 3)
    if top:
        for x in 10, 32, 54:
            sketch.oval("#2f9e6e", x, 17, 10, 9)
        sketch.box("#56c98a", x0, 0, x1, 16, 8)
    return sketch.done()


def plant(letter):
    sketch = Sketch(CELL, CELL)
    if letter == "g":
        for x, lean, height in (22, -8, 18), (30, -1, 28), (38, 9, 21):
            sketch.polygon("#3fbf88", x - 4, 64, x + lean, 64 - height, x + 4, 64)
    elif letter == "f":
        sketch.line("#3fbf88", 3, 32, 64, 30, 48, 33, 32)
        for x, y in (33, 22), (41, 28), (38, 37), (28, 37), (25, 28):
            sketch.oval("#ff8fa3", x, y, 6)
        sketch.oval("#ffd166", 33, 30, 4.5)
    else:
        sketch.oval("#e8615a", 32, 46, 20, 18)
        sketch.box((0, 0, 0, 0), 0, 48, 64, 64)
        sketch.box("#fff1d6", 26, 48, 38, 68, 3)
        sketch.oval("#fff1d6", 24, 39, 3.5)
        sketch.oval("#fff1d6", 38, 36, 3)
    return sketch.done()


def cells(letters):
    return [(x, y, letter) for y, row in enumerate(PLAN) for x, letter in enumerate(row)
            if letter in letters]


def earth_tile(x, y):
    def is_open(column, row):
        return 0 <= column < len(PLAN[0]) and PLAN[row][column] != "#"
    return is_open(x, y - 1) + 2 * is_open(x - 1, y) + 4 * is_open(x + 1, y)


def iid(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def placed(x, y, tile):
    return {"px": [x * CELL, y * CELL], "src": [tile % 4 * CELL, tile // 4 * CELL], "f": 0,
            "t": tile, "d": [y * len(PLAN[0]) + x], "a": 1}


def entity(x, y, letter):
    return {"__identifier": ENTITIES[letter], "__grid": [x, y], "__pivot": [0.5, 1], "__tags": [],
            "__tile": None, "iid": iid(f"{x},{y}"), "width": CELL, "height": CELL,
            "defUid": 10 + list(ENTITIES).index(letter),
            "px": [x * CELL + CELL // 2, (y + 1) * CELL], "fieldInstances": []}


def layer(uid, name, tiles=(), entities=()):
    return {"__identifier": name, "__type": "Tiles" if tiles else "Entities",
            "__cWid": len(PLAN[0]), "__cHei": len(PLAN), "__gridSize": CELL, "__opacity": 1,
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": 1 if tiles else None,
            "__tilesetRelPath": "garden.png" if tiles else None, "iid": iid(name), "levelId": 0,
            "layerDefUid": uid, "pxOffsetX": 0, "pxOffsetY": 0, "visible": True, "intGridCsv": [],
            "autoLayerTiles": [], "gridTiles": tiles, "entityInstances": entities}


def definitions(layers):
    return {
        "layers": [{"__type": each["__type"], "type": each["__type"], "uid": each["layerDefUid"],
                    "identifier": each["__identifier"], "gridSize": CELL, "displayOpacity": 1,
                    "pxOffsetX": 0, "pxOffsetY": 0, "parallaxFactorX": 0, "parallaxFactorY": 0,
                    "parallaxScaling": True, "intGridValues": [], "autoRuleGroups": [],
                    "tilesetDefUid": each["__tilesetDefUid"]} for each in layers],
        "entities": [{"identifier": name, "uid": 10 + i, "width": CELL, "height": CELL,
                      "color": "#FFD166", "pivotX": 0.5, "pivotY": 1, "tags": [], "fieldDefs": []}
                     for i, name in enumerate(ENTITIES.values())],
        "tilesets": [{"__cWid": 4, "__cHei": 3, "identifier": "Garden", "uid": 1,
                      "relPath": "garden.png", "pxWid": 4 * CELL, "pxHei": 3 * CELL,
                      "tileGridSize": CELL, "spacing": 0, "padding": 0, "tags": [],
                      "enumTags": [], "customData": []}],
        "enums": [], "externalEnums": [], "levelFields": []}


def build():
    tiles = [earth(sides & 1, sides & 2, sides & 4) for sides in range(8)]
    save("maps/garden.png", grid(tiles + [plant(letter) for letter in PLANTS], 4))
    layers = [
        layer(2, "Things", entities=[entity(*cell) for cell in cells(ENTITIES)]),
        layer(3, "Plants", [placed(x, y, PLANTS[letter]) for x, y, letter in cells(PLANTS)]),
        layer(4, "Ground", [placed(x, y, earth_tile(x, y)) for x, y, _ in cells("#")])]
    save("maps/garden.ldtk", {
        "iid": iid("project"), "jsonVersion": "1.5.3", "nextUid": 20, "worldLayout": "Free",
        "defaultGridSize": CELL, "bgColor": "#14122B", "defaultLevelBgColor": "#14122B",
        "externalLevels": False, "defs": definitions(layers), "worlds": [], "toc": [],
        "levels": [{"identifier": "Garden", "iid": iid("level"), "uid": 0, "worldX": 0,
                    "worldY": 0, "worldDepth": 0, "pxWid": len(PLAN[0]) * CELL,
                    "pxHei": len(PLAN) * CELL, "__bgColor": "#14122B", "bgRelPath": None,
                    "externalRelPath": None, "fieldInstances": [], "__neighbours": [],
                    "layerInstances": layers}]})
