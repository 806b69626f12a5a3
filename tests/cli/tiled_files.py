"""Makes up Tiled maps, as the dictionaries of its JSON form, and writes them in either form."""
import base64
import copy
import gzip
import struct
import zlib
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28


def zstd_stored(data):
    """One frame of one block that is not compressed."""
    return (b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data))
            + struct.pack("<I", len(data) << 3 | 1)[:3] + data)


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd_stored}
ENCODINGS = ["csv", "elements", *PACKERS]


def pack(cells, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(cells)}I", *cells))).decode()


def noise(random, width, height):
    """Each pixel is opaque or clear, so that nothing is left to rounding."""
    picture = Image.new("RGBA", (width, height))
    picture.putdata([(*random.randbytes(3), 255) if random.random() < 0.8 else (0, 0, 0, 0)
                     for _ in range(width * height)])
    return picture


def tile_layer(name, width, height, cells, **more):
    return dict(type="tilelayer", name=name, width=width, height=height, data=cells, **more)


def plain_map(width, height, layers, tilesets, tile=(8, 8), **more):
    return {"type": "map", "orientation": "orthogonal", "width": width, "height": height,
            "tilewidth": tile[0], "tileheight": tile[1], "tilesets": tilesets, "layers": layers,
            **more}


def random_map(random):
    """Gives the map, and its pictures by name."""
    orientation = random.choice(["orthogonal", "isometric", "staggered", "hexagonal"])
    width, height = random.randint(1, 40), random.randint(1, 40)
    tilesets, pictures, ids = [], {}, []
    for number in range(2):
        size = random.randint(3, 14), random.randint(3, 14)
        margin, spacing = random.randint(0, 2), random.randint(0, 2)
        name, first = f"set{number}.png", 1 + 100 * number
        pictures[name] = noise(random, *(2 * margin + 2 * side + spacing for side in size))
        tilesets.append({
            "firstgid": first, "name": name, "image": name, "tilewidth": size[0],
            "tileheight": size[1], "margin": margin, "spacing": spacing,
            "tileoffset": {"x": random.randint(-9, 9), "y": random.randint(-9, 9)}})
        ids += range(first, first + 4)
    flips = [FLIP_X, FLIP_Y] + [FLIP_DIAGONAL] * (orientation != "hexagonal")

    def cells(count):
        return [random.choice(ids) + sum(flip for flip in flips if random.random() < 0.3)
                if random.random() < 0.7 else 0 for _ in range(count)]

    infinite = random.random() < 0.3
    layers = [tile_layer(f"layer {number}", width, height, cells(width * height),
                         offsetx=random.randint(-9, 9), offsety=random.randint(-9, 9))
              for number in range(2)]
    for layer in layers if infinite else []:
        del layer["data"]
        places = random.sample([(x, y) for x in (-16, 0, 16, 32) for y in (-16, 0, 16)], 5)
        layer["chunks"] = [{"x": x, "y": y, "width": 16, "height": 16, "data": cells(256)}
                           for x, y in places]
    tile = 2 * random.randint(3, 6), 2 * random.randint(3, 6)
    return plain_map(
        width, height, layers, tilesets, tile, orientation=orientation, infinite=infinite,
        renderorder=random.choice(["right-down", "right-up", "left-down", "left-up"]),
        staggeraxis=random.choice("xy"), staggerindex=random.choice(["odd", "even"]),
        hexsidelength=random.choice([0, 2, 4]) * (orientation == "hexagonal")), pictures


def tile_layers(holder):
    for layer in holder.get("layers", []):
        yield from [layer] if layer["type"] == "tilelayer" else tile_layers(layer)


def as_json(description, encoding="csv"):
    description = copy.deepcopy(description)
    for layer in tile_layers(description) if encoding in PACKERS else []:
        layer.update(encoding="base64", compression=encoding)
        for holder in layer.get("chunks", [layer]):
            holder["data"] = pack(holder["data"], encoding)
    return description


def attribute(value):
    return str(int(value) if isinstance(value, bool) else value)


def add_cells(parent, cells, encoding):
    if encoding == "elements":
        for cell in cells:
            SubElement(parent, "tile", {"gid": str(cell)} if cell else {})
    else:
        parent.text = ",".join(map(str, cells)) if encoding == "csv" else pack(cells, encoding)


def add_data(parent, layer, encoding):
    data = SubElement(parent, "data", {"csv": {"encoding": "csv"}, "elements": {}}.get(
        encoding, {"encoding": "base64", "compression": encoding}))
    if "data" in layer:
        add_cells(data, layer["data"], encoding)
    for chunk in layer.get("chunks", []):
        place = {key: str(value) for key, value in chunk.items() if key != "data"}
        add_cells(SubElement(data, "chunk", place), chunk["data"], encoding)


def add_value(parent, tag, entry):
    """A class's `members` are its `value` with the types that JSON leaves out."""
    element = SubElement(parent, tag, {key: entry[key] for key in ("name", "type", "propertytype")
                                       if key in entry})
    value = entry["value"]
    if entry["type"] == "class":
        types = {bool: "bool", int: "int", str: "string", dict: "class"}
        add_properties(element, entry.get("members") or [
            {"name": name, "type": types[type(member)], "value": member}
            for name, member in value.items()])
    elif entry["type"] == "list":
        for item in value:
            add_value(element, "item", item)
    elif "\n" in str(value):
        element.text = value
    else:
        element.set("value", str(value).lower() if isinstance(value, bool) else str(value))


def add_properties(parent, properties):
    holder = SubElement(parent, "properties")
    for entry in properties:
        add_value(holder, "property", entry)


def typed(kind, value, name=None, **more):
    """A property, or without a name an item of a list."""
    return {"type": kind, "value": value, **({"name": name} if name else {}), **more}


def instance(name, class_name, *members):
    return typed("class", {member["name"]: member["value"] for member in members}, name,
                 propertytype=class_name, members=list(members))


def to_element(tag, fields, encoding):
    element = Element(tag)
    for key, value in fields.items():
        if key == "layers":
            element.extend(to_element(layer["type"].replace("tilelayer", "layer"), layer, encoding)
                           for layer in value)
        elif key in ("tilesets", "tiles", "objects"):
            element.extend(to_element(key[:-1], item, encoding) for item in value)
        elif key in ("data", "chunks"):
            add_data(element, fields, encoding)
        elif key == "properties":
            add_properties(element, value)
        elif key == "image":
            SubElement(element, "image", source=value, trans=fields.get("transparentcolor", "")[1:])
        elif key == "animation":
            SubElement(element, key).extend(to_element("frame", frame, encoding) for frame in value)
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join("{x},{y}".format(**point) for point in value))
        elif key in ("ellipse", "point"):
            SubElement(element, key)
        elif isinstance(value, dict):
            element.append(to_element(key, value, encoding))
        elif key == "text":
            element.text = value
        elif key != "transparentcolor" and (key != "type" or tag in ("tile", "object")):
            element.set(key, attribute(value))
    return element


def as_xml(description, encoding="csv"):
    return tostring(to_element(description["type"], description, encoding), "unicode")


def cell_corner(description, column, row):
    """Of the box around a cell."""
    width, height = description["tilewidth"], description["tileheight"]
    if description["orientation"] == "orthogonal":
        return column * width, row * height
    if description["orientation"] == "isometric":
        return (description["height"] + column - row - 1) * width // 2, (column + row) * height // 2
    side, shifted = description["hexsidelength"], description["staggerindex"] == "odd"
    if description["staggeraxis"] == "x":
        return column * (width + side) // 2, row * height + (column % 2 == shifted) * height // 2
    return column * width + (row % 2 == shifted) * width // 2, row * (height + side) // 2


def tile_picture(description, pictures, cell):
    number = cell % TURN_120
    tileset = [each for each in description["tilesets"] if each["firstgid"] <= number][-1]
    row, column = divmod(number - tileset["firstgid"], 2)
    width, height = tileset["tilewidth"], tileset["tileheight"]
    x = tileset["margin"] + column * (width + tileset["spacing"])
    y = tileset["margin"] + row * (height + tileset["spacing"])
    piece = pictures[tileset["image"]].crop((x, y, x + width, y + height))
    for bit, flip in ((FLIP_DIAGONAL, Image.TRANSPOSE), (FLIP_X, Image.FLIP_LEFT_RIGHT),
                      (FLIP_Y, Image.FLIP_TOP_BOTTOM)):
        piece = piece.transpose(flip) if cell & bit else piece
    return piece, tileset["tileoffset"]


def draw_random_map(description, pictures, size, origin):
    """Draws every cell of what random_map gave, from the top of the screen down."""
    order = description["renderorder"] if description["orientation"] == "orthogonal" else ""
    across, down = -1 if "left" in order else 1, -1 if "up" in order else 1
    picture = Image.new("RGB", size)
    for layer in description["layers"]:
        placed = []
        for block in layer.get("chunks", [layer]):
            for index, cell in enumerate(block["data"]):
                row, column = divmod(index, block["width"])
                x, y = cell_corner(description, column + block.get("x", 0), row + block.get("y", 0))
                placed += [(y * down, x * across, x, y, cell)] if cell else []
        for _, _, x, y, cell in sorted(placed):
            piece, offset = tile_picture(description, pictures, cell)
            y += description["tileheight"] - piece.height
            picture.paste(piece, (origin[0] + x + layer["offsetx"] + offset["x"],
                                  origin[1] + y + layer["offsety"] + offset["y"]), piece)
    return picture
