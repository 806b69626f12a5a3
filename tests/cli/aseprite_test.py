"""Aseprite's own files, and the tags of its exports."""
import math
import random

from PIL import Image

from aseprite_files import (
    BACKGROUND, COMPOSES_GROUPS, FLIP_DIAGONAL, FLIP_X, FLIP_Y, GROUP, HAS_OPACITY, REFERENCE,
    TILEMAP, VISIBLE, cel, layer, link, nine_slice, old_palette, palette, sprite, tags, tilemap,
    tileset, user_data)
from maps_test import ldtk_files, ldtk_layer, ldtk_level, ldtk_tile
from support import BLACK, BLUE, GREEN, RED, Case, solid

WHITE, BACKDROP = (255, 255, 255), (64, 128, 192)


def flat(color, width=1, height=1):
    return Image.new("RGBA", (width, height), color)


def noise(dice, width, height):
    colors = dice.randbytes(3 * width * height)
    return Image.frombytes("RGB", (width, height), colors).convert("RGBA")


def luminosity(color):
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]


def lit_like(color, model):
    grey = luminosity(model)
    offsets = [value - luminosity(color) for value in color]
    scale = min([1] + [((offset > 0) - grey) / offset for offset in offsets if offset])
    return [grey + offset * scale for offset in offsets]


def saturated_like(color, model):
    scale = (max(model) - min(model)) / (max(color) - min(color) or 1)
    return [(value - min(color)) * scale for value in color]


def hard_light(b, s):
    return 2 * b * s if s <= 0.5 else 1 - 2 * (1 - b) * (1 - s)


def soft_light(b, s):
    lifted = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return b - (1 - 2 * s) * b * (1 - b) if s <= 0.5 else b + (2 * s - 1) * (lifted - b)


def divide(b, s):
    return b and (min(1, b / s) if s else 1)


def each(*functions):
    return [lambda b, s, f=function: list(map(f, b, s)) for function in functions]


# As in the W3C's "Compositing and Blending", and then Aseprite's own three.
BLENDS = [
    *each(lambda b, s: s, lambda b, s: b * s, lambda b, s: b + s - b * s,
          lambda b, s: hard_light(s, b), min, max, lambda b, s: divide(b, 1 - s),
          lambda b, s: 1 - divide(1 - b, s), hard_light, soft_light, lambda b, s: abs(b - s),
          lambda b, s: b + s - 2 * b * s),
    lambda b, s: lit_like(saturated_like(s, b), b), lambda b, s: lit_like(saturated_like(b, s), b),
    lambda b, s: lit_like(s, b), lit_like,
    *each(lambda b, s: min(1, b + s), lambda b, s: max(0, b - s), divide)]


def rich_samples():
    """Small files with every kind of chunk, at each depth."""
    for bits, mode in (32, "RGBA"), (16, "LA"), (8, "L"):
        dots = noise(random.Random(bits), 2, 2).convert(mode)
        first = [old_palette([RED]), palette([RED + (9,)]), tileset(0, [dots, dots]),
                 layer(VISIBLE | BACKGROUND), layer(kind=GROUP, blend=12), layer(depth=1, blend=9),
                 layer(kind=TILEMAP, depth=1), tags(("run", 0, 1, 2, 3)),
                 nine_slice("box", (0, 0, 0, 3, 3, 1, 1, 1, 1, 2, 2)), user_data("hello"),
                 cel(0, dots, raw=True), cel(2, dots, z=1), tilemap(3, (2, 1), [1, 1 | FLIP_X])]
        yield sprite((4, 4), [first, [link(2, 0, at=(-1, 3))]], bits, 3 if bits > 8 else 1)


class Sprites(Case):
    def show(self, size, frames, **options):
        """The frames, one below the other."""
        self.make(f"""for i, frame in ipairs(moth.sheet("a.aseprite").frames) do
              moth.spawn {{ image = frame, y = {size[1]} * (i - 1), origin_x = 0, origin_y = 0 }}
            end""", {"a.aseprite": sprite(size, frames, **options)}, width=size[0],
                  height=size[1] * len(frames), background="#%02x%02x%02x" % BACKDROP)
        return self.screenshot()

    def colors(self, frames, width=1, **options):
        return list(self.show((width, 1), frames, **options).getdata())

    def test_every_blend_mode_with_the_opacities_of_layer_and_cel(self):
        dice, expected = random.Random(1), []
        frames = [[layer()] + [layer(blend=mode, opacity=204) for mode in range(len(BLENDS))]]
        for mode, blend in enumerate(BLENDS):
            below, above, opacity = noise(dice, 64, 1), noise(dice, 64, 1), dice.randint(200, 255)
            frames.append([cel(0, below), cel(mode + 1, above, opacity=opacity)])
            for pair in zip(below.getdata(), above.getdata()):
                b, s = ([value / 255 for value in color[:3]] for color in pair)
                expected.append(tuple(round(255 * (old + (new - old) * 0.8 * opacity / 255))
                                      for old, new in zip(b, blend(b, s))))
        picture = solid(BLACK, 64, len(frames))
        picture.putdata([BACKDROP] * 64 + expected)
        self.assert_same_picture(self.show((64, 1), frames), picture, 2)

    def test_random_layers_stack_as_the_specification_orders_them(self):
        dice, layers, shown, open_groups = random.Random(2), [], {}, []
        for index in range(40):
            del open_groups[dice.randint(0, len(open_groups) + 2):]
            flags = dice.choice([VISIBLE] * 6 + [0, VISIBLE | REFERENCE])
            if dice.random() < 0.25:  # whose opacity does not count
                layers.append(layer(flags & VISIBLE, GROUP, len(open_groups), opacity=0))
                open_groups.append(flags)
            else:
                layers.append(layer(flags, depth=len(open_groups)))
                shown[index] = flags == VISIBLE and all(open_groups)
        frames, expected, originals = [layers] + [[] for _ in range(9)], [], {}
        for number, chunks in enumerate(frames):
            cels, canvas = [], flat(BACKDROP, 12, 9)
            for index in dice.sample(sorted(shown), 20):
                place = dict(at=(dice.randint(-5, 12), dice.randint(-5, 9)), z=dice.randint(-6, 6))
                if index in originals and dice.random() < 0.5:
                    chunks.append(link(index, originals[index][0], **place))
                else:
                    originals[index] = number, noise(dice, dice.randint(1, 14), dice.randint(1, 11))
                    chunks.append(cel(index, originals[index][1], dice.random() < 0.2, **place))
                cels.append((index + place["z"], place["z"], index, place["at"]))
            for _, _, index, at in sorted(cels):
                if shown[index]:
                    canvas.paste(originals[index][1], at)
            expected += canvas.convert("RGB").getdata()
        self.assertEqual(list(self.show((12, 9), frames).getdata()), expected)

    def test_a_group_is_blended_as_one_where_the_file_says_so(self):
        chunks = [layer(), layer(kind=GROUP, blend=16, opacity=51), layer(depth=1), layer(depth=1),
                  cel(0, flat(BLUE)), cel(2, flat(GREEN)), cel(3, flat(RED))]
        self.assertEqual(self.colors([chunks], flags=HAS_OPACITY | COMPOSES_GROUPS), [(51, 0, 255)])
        self.assertEqual(self.colors([chunks]), [RED])

    def test_grey_and_indexed_colours(self):
        grey = Image.frombytes("LA", (2, 1), bytes((90, 255, 90, 0)))
        self.assertEqual(self.colors([[layer(), cel(0, grey)]], 2, bits=16), [(90,) * 3, BACKDROP])
        indices = cel(0, Image.frombytes("L", (3, 1), bytes((0, 1, 2))))
        changing = [[palette([RED + (255,), GREEN + (255,), BLUE + (0,)]), old_palette([WHITE]),
                     layer(), indices], [palette([WHITE + (255,)], 2), link(0, 0)]]
        self.assertEqual(self.colors(changing, 3, bits=8, transparent=1),
                         [RED, BACKDROP, BACKDROP, RED, BACKDROP, WHITE])
        opaque = [[old_palette([RED, GREEN, BLUE]), layer(VISIBLE | BACKGROUND), indices]]
        self.assertEqual(self.colors(opaque, 3, bits=8, transparent=1), [RED, GREEN, BLUE])

    def test_a_tilemap_in_every_flip(self):
        tile, cells, expected = noise(random.Random(3), 3, 3), [], flat(BACKDROP, 26, 4)
        flips = {FLIP_DIAGONAL: Image.TRANSPOSE, FLIP_X: Image.FLIP_LEFT_RIGHT,
                 FLIP_Y: Image.FLIP_TOP_BOTTOM}
        for i in range(8):
            cells.append(1 | i << 29)
            turned = tile
            for bit, flip in flips.items():
                turned = turned.transpose(flip) if cells[-1] & bit else turned
            expected.paste(turned, (3 * i - 1, 1))
        chunks = [tileset(0, [tile]), tileset(5, [flat(RED, 3, 3), tile]),
                  layer(kind=TILEMAP, tileset=5), tilemap(0, (9, 1), cells + [0], at=(-1, 1))]
        self.assert_same_picture(self.show((26, 4), [chunks]), expected.convert("RGB"))

    def test_names_durations_tags_and_slices(self):
        first = [layer(), cel(0, flat(RED, 8, 8)),
                 tags(("walk é", 1, 2, 0, 0), ("back", 0, 2, 1, 2), ("past", 2, 7, 0, 0)),
                 user_data("of a tag"),
                 nine_slice("box", (0, 1, 2, 4, 4, 1, 1, 9, 2, 0, 4), (2, *[0] * 10)),
                 user_data("solid")]
        file = sprite((8, 8), [first, [], [cel(0, flat(BLUE, 8, 8))]], durations=(250, 0, 50))
        self.make("""
            local sheet, image = moth.sheet "art/hero.ase", moth.image "art/hero.ase"
            local walk, box = sheet.animations["walk é"], sheet.slices.box
            assert(#sheet.frames == 3 and sheet:frame "hero 2" == sheet.frames[3])
            assert(sheet.frames[1].duration == 0.25 and sheet.frames[2].duration == 0.1)
            assert(#walk.frames == 2 and walk.frames[1] == sheet.frames[2])
            assert(#sheet.animations.past.frames == 1)
            assert(box.x == 1 and box.y == 2 and box.width == 4 and box.data == "solid")
            assert(sheet:slice("box", 2) and not sheet:slice("box", 3))
            assert(image.width == 8 and image.height == 8)
            moth.spawn { image = image, x = 4, y = 4 }
            moth.spawn { animation = sheet.animations.back, x = 12, y = 4 }
            moth.spawn { image = box, x = 16, y = 8 }""",
                  {"art/hero.ase": file}, width=24, height=8)
        expected = solid(BLACK, 24, 8)
        for color, box in (RED, (0, 0, 8, 8)), (BLUE, (8, 0, 16, 8)), (RED, (16, 4, 20, 8)):
            expected.paste(color, box)
        self.assert_same_picture(self.screenshot(), expected)

    def test_ldtk_takes_every_frame_as_tiles_and_tiled_the_first(self):
        frames = [[layer()] * (color == RED) + [cel(0, flat(color, 8, 8))]
                  for color in (RED, GREEN, BLUE)]
        tiles = [ldtk_tile(8 * i, 0, 3 - i) for i in range(4)]
        project = ldtk_files([ldtk_level("A", ldtk_layer(
            "Tiles", gridTiles=tiles, **{"__tilesetDefUid": 7}))])["w/a.ldtk"]
        project["defs"]["tilesets"][0]["relPath"] = "a.aseprite"
        tiled = {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
                 "orientation": "orthogonal",
                 "tilesets": [{"firstgid": 1, "image": "a.aseprite", "tilewidth": 8,
                               "tileheight": 8}],
                 "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [1]}]}
        self.make("moth.spawn { map = moth.map 'a.ldtk' }"
                  "moth.spawn { map = moth.map 'a.tmj', x = 32 }",
                  {"a.ldtk": project, "a.tmj": tiled, "a.aseprite": sprite((8, 8), frames)},
                  width=40, height=8)
        picture = self.screenshot()
        self.assertEqual([picture.getpixel((8 * i + 4, 4)) for i in range(5)],
                         [BLACK, BLUE, GREEN, RED, RED])

    def test_frames_too_long_for_a_square_still_fit(self):
        for size in (6000, 1), (1, 6000):
            frames = [[layer()] * (i == 0) + [cel(0, flat((i, 0, 0)))] for i in range(7)]
            self.make("""for i, frame in ipairs(moth.sheet("a.ase").frames) do
                moth.spawn { image = frame:region(0, 0, 1, 1), x = i - 0.5, y = 0.5 }
              end""", {"a.ase": sprite(size, frames)}, width=7, height=1)
            self.assertEqual(list(self.screenshot().getdata()), [(i, 0, 0) for i in range(7)])

    def test_a_broken_file_gives_the_place_and_the_cause(self):
        good = sprite((2, 2), [[layer(), cel(0, flat(RED, 2, 2))]])
        groups = [layer(kind=GROUP)] * 2000
        for file, message in [
            (b"{}", "a.ase: not an Aseprite file"),
            (good[:100], "a.ase: the header is damaged or cut short"),
            (good[:-1], "a.ase: frame 1: the file is damaged or cut short"),
            (good[:-2] + b"??", "a.ase: frame 1: layer 1: the compressed pixels are damaged"),
            (sprite((2, 2), [[layer(blend=19)]]), '"layer" has the unknown blend mode 19'),
            (sprite((2, 2), [[], [cel(0, flat(RED))]]), "frame 2: chunk 1: a cel is on layer 1"),
            (sprite((2, 2), [[layer(kind=TILEMAP)]]), "the tileset of the layer"),
            (sprite((9000, 9000), [[], []]), "with its 2 frames side by side: the picture is"),
            (sprite((1000, 1000), [groups], flags=COMPOSES_GROUPS), "at most 1073741824 pixels"),
        ]:
            with self.subTest(message):
                self.make('moth.sheet "a.ase"', {"a.ase": file})
                self.assert_fails(message)


def names(pattern, *numbers):
    return [pattern.format(number) for number in numbers]


HERO, BAT = "hero {}.aseprite", "bat {}.aseprite"
# The frames' names, and for each tag its name, "from" and "to", and the frames that it means.
EXPORTS = {
    "two sprites": (names(HERO, 0, 1) + names(BAT, 0, 1),
                    [("run", 0, 1, [0, 1]), ("fly", 0, 1, [2, 3])]),
    "the second shorter": (names(HERO, 0, 1, 2, 3) + names(BAT, 0, 1),
                           [("run", 0, 3, [0, 1, 2, 3]), ("fly", 0, 1, [4, 5])]),
    "several tags each": (names(HERO, 0, 1, 2) + names(BAT, 0, 1, 2),
                          [("all", 0, 2, [0, 1, 2]), ("run", 1, 2, [1, 2]), ("fly", 0, 0, [3]),
                           ("die", 1, 2, [4, 5])]),
    "the first untagged": (names(HERO, 0, 1) + names(BAT, 0, 1, 2), [("fly", 0, 2, [2, 3, 4])]),
    "the second untagged": (names(HERO, 0, 1, 2) + names(BAT, 0, 1, 2),
                            [("idle", 0, 0, [0]), ("run", 1, 2, [1, 2])]),
    "titles in tags": (names(HERO, 0, 1) + names(BAT, 0, 1), [("bat_fly", 0, 1, [2, 3])]),
    "sprites of one frame": (["key_2.aseprite", "coin.aseprite"] + names(BAT, 0, 1),
                             [("fly", 0, 1, [2, 3])]),
    "tags out of order": (names(HERO, 0, 1, 2) + ["coin.aseprite"],
                          [("b", 1, 2, [1, 2]), ("a", 0, 1, [0, 1])]),
    "another format": (names("hero_{}", 0, 1) + names("bat_{}", 0, 1),
                       [("run", 0, 1, [0, 1]), ("fly", 0, 1, [2, 3])]),
    "an empty last frame": (names(HERO, 0, 1, 2), [("boom", 0, 3, [0, 1, 2])]),
    "an empty first frame": (names(HERO, 1, 2, 3), [("a", 0, 1, [0]), ("b", 2, 3, [1, 2])]),
    "an emptied tag": (names(HERO, 0, 3, 4, 5),
                       [("a", 0, 0, [0]), ("b", 1, 2, []), ("c", 3, 3, [1])]),
    "empty frames in two": (names(HERO, 0, 2) + names(BAT, 0, 1),
                            [("run", 0, 3, [0, 1]), ("fly", 0, 1, [2, 3])]),
    "bare numbers": (names("{}", 0, 2, 3), [("a", 0, 1, [0]), ("b", 2, 3, [1, 2])]),
    "numbers from 1": (names(HERO, 1, 2, 3), [("a", 0, 0, [0]), ("b", 1, 2, [1, 2])]),
    "numbers by hand": (names("run_{}.png", 10, 20, 30), [("a", 1, 2, [1, 2])]),
    "numbers within tags": (names("hero idle {}.ase", 0, 1) + names("hero run {}.ase", 0, 1),
                            [("idle", 0, 1, [0, 1]), ("run", 2, 3, [2, 3])]),
    "split tags": (names("hero #idle {}.aseprite", 0, 1) + ["hero #hit2.aseprite"],
                   [("idle", 1, 2, [0, 1]), ("run", 3, 4, []), ("hit2", 5, 5, [2])]),
    "split layers": (names("hero (body) {}.aseprite", 0, 1) + names("hero (hat) {}.aseprite", 0, 1)
                     + names("bat (body) {}.aseprite", 0, 1),
                     [("run", 0, 1, [0, 1]), ("fly", 0, 1, [4, 5])]),
}


def export(frames, entries=(), slices=()):
    return {"frames": [{"filename": name, "frame": dict(x=0, y=0, w=8, h=8)} for name in frames],
            "meta": {"image": "s.png", "slices": slices, "frameTags": [
                {"name": name, "from": first, "to": last} for name, first, last, _ in entries]}}


class Exports(Case):
    def test_tags_count_the_frames_of_their_own_sprite(self):
        self.make(f"""
            for n = 1, {len(EXPORTS)} do
              local sheet, places = moth.sheet(n .. ".json"), {{}}
              for i, frame in ipairs(sheet.frames) do places[frame] = i - 1 end
              for name, animation in pairs(sheet.animations) do
                for _, frame in ipairs(animation.frames) do print(n, name, places[frame]) end
              end
            end""", {"s.png": solid(RED),
                     **{f"{n}.json": export(*case) for n, case in enumerate(EXPORTS.values(), 1)}})
        lines = [line.split("\t") for line in self.headless().stdout.splitlines()]
        for n, (title, (_, entries)) in enumerate(EXPORTS.items(), 1):
            with self.subTest(title):
                self.assertCountEqual(
                    [(name, int(at)) for case, name, at in lines if int(case) == n],
                    [(name, at) for name, *_, meant in entries for at in meant])

    def test_a_name_that_two_sprites_use_reaches_both(self):
        self.make("""local sheet = moth.sheet "s.json"
            local tags = sheet.animations
            print(tags.idle.frames[1].name, tags.bat_idle.frames[1].name)""",
                  {"s.png": solid(RED), "s.json": export(names(HERO, 0, 1) + names(BAT, 0, 1),
                                                         [("idle", 0, 1, None)] * 2)})
        self.assertEqual(self.headless().stdout, "hero 0.aseprite\tbat 0.aseprite\n")

    def test_slices_count_the_frames_of_their_own_sprite(self):
        slices = [{"name": "box", "keys": [{"frame": frame, "bounds": dict(x=x, y=0, w=1, h=1)}
                                           for frame, x in keys]}
                  for keys in ([(0, 1), (1, 2), (2, 3)], [(0, 4), (1, 5)])]
        self.make("for i = 1, 4 do print(moth.sheet('s.json'):slice('box', i).x) end",
                  {"s.png": solid(RED),
                   "s.json": export(names(HERO, 0, 2) + names(BAT, 0, 1), slices=slices)})
        self.assertEqual(self.headless().stdout.split(), ["1", "3", "4", "5"])
