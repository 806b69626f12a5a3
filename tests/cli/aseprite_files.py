"""Writes Aseprite's files, after its docs/ase-file-specs.md. A frame is a list of chunks."""
import struct
import zlib

VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
GROUP, TILEMAP = 1, 2
HAS_OPACITY, COMPOSES_GROUPS = 1, 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def block(body):
    return struct.pack("<I", 4 + len(body)) + body


def chunk(kind, layout, *fields, rest=b""):
    return block(struct.pack("<H" + layout, kind, *fields) + rest)


def string(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def sprite(size, frames, bits=32, flags=HAS_OPACITY, transparent=0, durations=()):
    body = b"".join(
        block(struct.pack("<3H2xI", 0xf1fa, len(chunks), dict(enumerate(durations)).get(i, 0),
                          len(chunks)) + b"".join(chunks)) for i, chunks in enumerate(frames))
    return block(struct.pack("<5HIH8xB99x", 0xa5e0, len(frames), *size, bits, flags, 100,
                             transparent) + body)


def layer(flags=VISIBLE, kind=0, depth=0, blend=0, opacity=255, tileset=0):
    return chunk(0x2004, "3H4xHB3x", flags, kind, depth, blend, opacity,
                 rest=string("layer") + struct.pack("<I", tileset) * (kind == TILEMAP))


def any_cel(kind, index, rest, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, "H2hBHh5x", index, *at, opacity, kind, z, rest=rest)


def cel(index, picture, raw=False, **place):
    """The picture's mode is RGBA, LA, or L for indices."""
    pixels = picture.tobytes() if raw else zlib.compress(picture.tobytes())
    return any_cel(0 if raw else 2, index, struct.pack("<2H", *picture.size) + pixels, **place)


def link(index, frame, **place):
    return any_cel(1, index, struct.pack("<H", frame), **place)


def tilemap(index, size, cells, **place):
    header = struct.pack("<3H4I10x", *size, 32, FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    cells = zlib.compress(struct.pack(f"<{len(cells)}I", *cells))
    return any_cel(3, index, header + cells, **place)


def tileset(number, tiles):
    pixels = zlib.compress(b"".join(tile.tobytes() for tile in tiles))
    return chunk(0x2023, "3I2H16x", number, 6, len(tiles), *tiles[0].size,
                 rest=string("tiles") + struct.pack("<I", len(pixels)) + pixels)


def palette(colors, first=0):
    return chunk(0x2019, "3I8x", first + len(colors), first, first + len(colors) - 1,
                 rest=b"".join(struct.pack("<H4B", 1, *c) + string("name") for c in colors))


def old_palette(colors):
    return chunk(0x0004, "H2B", 1, 0, len(colors), rest=b"".join(map(bytes, colors)))


def tags(*entries):
    """Each is a name, the first and last frames, a direction and a count of repeats."""
    return chunk(0x2018, "H8x", len(entries), rest=b"".join(
        struct.pack("<2HBH10x", *fields) + string(name) for name, *fields in entries))


def nine_slice(name, *keys):
    """Each key is a frame, the bounds, the centre and a pivot."""
    return chunk(0x2022, "2I4x", len(keys), 3,
                 rest=string(name) + b"".join(struct.pack("<I10i", *key) for key in keys))


def user_data(text):
    return chunk(0x2020, "I", 1, rest=string(text))
