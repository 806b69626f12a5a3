"""Map files, in each of the forms that the editors write."""
import base64
import json
import math
import random
import zlib

from PIL import Image

import tiled_files as tiled
from support import BACKENDS, BLACK, BLUE, GREEN, RED, Case, solid

WHITE = 255, 255, 255
SHEET = Image.new("RGB", (16, 16), WHITE)
for corner, color in ((0, 0), RED), ((8, 0), GREEN), ((0, 8), BLUE):
    SHEET.paste(solid(color), corner)
TILESET = {"firstgid": 1, "name": "sheet", "image": "sheet.png", "tilewidth": 8, "tileheight": 8}


class MapCase(Case):
    def assert_boxes(self, picture, *boxes):
        """Each is a colour, x, y, width and height, over black."""
        expected = Image.new("RGB", picture.size)
        for fill, x, y, width, height in boxes:
            expected.paste(fill, (x, y, x + width, y + height))
        self.assert_same_picture(picture, expected, tolerance=1)

    def ask(self, load, question, files):
        self.make(f"local map = moth.map({load}) print(moth.json.encode({question}))", files)
        return json.loads(self.headless().stdout)


class Tiled(MapCase):
    def forms(self, description, files=None):
        """Writes the map as XML and then as JSON, with each extra file in the other form."""
        for own, other in (tiled.as_xml, tiled.as_json), (tiled.as_json, tiled.as_xml):
            yield {"maps/a.map": own(description), "maps/sheet.png": SHEET,
                   **{name: other(file) if isinstance(file, dict) else file
                      for name, file in (files or {}).items()}}

    def assert_draws(self, layers, boxes, tilesets=(TILESET,), files=None, **more):
        for form in self.forms(tiled.plain_map(2, 1, layers, list(tilesets), **more), files):
            self.make('moth.spawn { map = moth.map "maps/a.map" }', form, pixel_art=True)
            self.assert_boxes(self.screenshot(), *boxes)

    def test_random_maps_in_every_form_match_a_plain_drawing(self):
        for seed in range(48):
            chance = random.Random(seed)
            description, pictures = tiled.random_map(chance)
            encoding = tiled.ENCODINGS[seed // 2 % len(tiled.ENCODINGS)]
            form = (tiled.as_xml, tiled.as_json)[seed % 2](description, encoding)
            x, y = tiled.cell_corner(description, chance.randrange(description["width"]),
                                     chance.randrange(description["height"]))
            origin = 60 - x, 45 - y
            with self.subTest(seed=seed):
                self.make('moth.spawn { map = moth.map "a", x = %d, y = %d }' % origin,
                          {"a": form, **pictures}, width=120, height=90)
                self.assert_same_picture(
                    self.screenshot(backend=BACKENDS[seed % 11 == 0]),
                    tiled.draw_random_map(description, pictures, (120, 90), origin))

    def test_groups_pass_on_offset_opacity_tint_and_visibility(self):
        inner = tiled.tile_layer("a", 2, 1, [4, 0], offsetx=1, opacity=0.5, tintcolor="#ffff00")
        hidden = {"type": "group", "visible": False, "layers": [tiled.tile_layer("", 2, 1, [1, 1])]}
        group = {"type": "group", "offsetx": 2, "offsety": 5, "tintcolor": "#8000ffff",
                 "layers": [inner, hidden]}
        self.assert_draws([group], [((0, 64, 0), 3, 5, 8, 8)])

    def test_image_layers_repeat_and_take_a_colour_key(self):
        layer = {"type": "imagelayer", "image": "sheet.png", "offsetx": 20, "offsety": 3,
                 "repeatx": True, "transparentcolor": "#ffffff"}
        self.assert_draws([layer], [box for x in range(-12, 64, 16) for box in (
            (RED, x, 3, 8, 8), (GREEN, x + 8, 3, 8, 8), (BLUE, x, 11, 8, 8))])

    def test_a_filtered_strip_does_not_mix_its_top_with_its_bottom(self):
        layer = {"type": "imagelayer", "image": "sheet.png", "offsety": 4.25, "repeatx": True}
        self.make('moth.spawn { map = moth.map "a" }',
                  {"a": tiled.plain_map(1, 1, [layer], []), "sheet.png": SHEET})
        self.assertEqual(self.screenshot().getpixel((20, 4)), RED)

    def test_image_layers_repeat_both_ways(self):
        layer = {"type": "imagelayer", "image": "sheet.png", "offsetx": 104, "offsety": -48,
                 "repeatx": True, "repeaty": True, "tintcolor": "#ff0000"}
        self.assert_draws([layer], [(RED, x, y, 8, 8) for x in range(0, 64, 8)
                                    for y in range(0, 48, 8) if (x + y) % 16])

    def test_collections_cut_and_fit_their_pictures(self):
        tiles = [{"id": 9, "image": "sheet.png", "x": 8, "y": 0, "width": 8, "height": 4}]
        sets = [{"firstgid": 1, "tiles": tiles, "tilerendersize": "grid"},
                {"firstgid": 11, "tiles": tiles, "tilerendersize": "grid",
                 "fillmode": "preserve-aspect-fit"}]
        self.assert_draws([tiled.tile_layer("a", 2, 1, [10, 20])],
                          [(GREEN, 0, 0, 16, 16), (GREEN, 16, 4, 16, 8)], sets, tile=(16, 16))

    def test_tile_objects_are_aligned_and_ordered(self):
        objects = [{"gid": 1, "x": 20, "y": 22}, {"gid": 2, "x": 20, "y": 20, "width": 12},
                   {"gid": 3, "x": 40, "y": 20, "visible": False}]
        red, green = (RED, 16, 18, 8, 8), (GREEN, 14, 16, 12, 8)
        for order, boxes in ("topdown", [green, red]), ("index", [red, green]):
            self.assert_draws([{"type": "objectgroup", "draworder": order, "objects": objects}],
                              boxes, [{**TILESET, "objectalignment": "center"}])

    def test_a_template_brings_its_own_tileset(self):
        files = {
            "sets/ü b.set": {**TILESET, "type": "tileset", "image": "..\\maps\\sheet.png"},
            "t/a.t": {"type": "template", "tileset": {"firstgid": 7, "source": "../sets/ü b.set"},
                      "object": {"gid": 9, "width": 4, "height": 6}}}
        objects = [{"template": "../t/a.t", "x": 1, "y": 10},
                   {"template": "../t/a.t", "x": 20, "y": 10, "width": 10}]
        self.assert_draws([{"type": "objectgroup", "objects": objects}],
                          [(BLUE, 1, 4, 4, 6), (BLUE, 20, 4, 10, 6)], files=files)

    def test_properties_of_every_type(self):
        cases = [("string", "a\nb", "a\nb"), ("int", -3, -3), ("float", 0.25, 0.25),
                 ("bool", False, False), ("color", "#00ff00ff", [1, 0, 1, 0]), ("object", 7, 7),
                 ("file", "../art/a.png", "art/a.png"),
                 ("class", {"a": {"b": 1}, "c": True}, {"a": {"b": 1}, "c": True})]
        properties = [{"name": kind, "type": kind, "value": value} for kind, value, _ in cases]
        for form in self.forms(tiled.plain_map(1, 1, [], [], properties=properties)):
            self.assertEqual(self.ask('"maps/a.map"', "map.properties", form),
                             {kind: value for kind, _, value in cases})

    def test_isometric_objects_come_in_the_maps_pixels(self):
        line = {"id": 1, "x": 8, "y": 0, "rotation": 90, "polyline": [{"x": 0, "y": 8}]}
        description = tiled.plain_map(2, 3, [{"type": "objectgroup", "objects": [line]}], [],
                                      (16, 8), orientation="isometric")
        for form in self.forms(description):
            question = "(function(o) return { o.x, o.y, o.rotation, o.points } end)(map:object(1))"
            self.assertEqual(self.ask('"maps/a.map"', question, form),
                             [32, 4, math.pi / 2, [{"x": -8, "y": 4}]])

    def test_what_is_not_drawn_is_named(self):
        layer = {"type": "objectgroup", "name": "signs", "mode": "overlay",
                 "objects": [{"text": {"text": "Hello"}}]}
        for form in self.forms(tiled.plain_map(1, 1, [layer], [])):
            self.make('print(moth.map("maps/a.map").objects[1].text)', form)
            done = self.headless()
            self.assertEqual(done.stdout, "Hello\n")
            self.assertRegex(done.stderr, '(?s)a.map: layer "signs".*"overlay".*text objects')

    def test_a_text_object_spawns_as_text(self):
        sign = {"x": 5, "y": 9, "text": {"text": "Hi", "color": "#ff0000"}}
        self.make('moth.spawn { text = "Hi", x = 5, y = 9, color = 0xff0000 }')
        expected = self.screenshot()
        layer = {"type": "objectgroup", "objects": [sign]}
        for form in self.forms(tiled.plain_map(1, 1, [layer], [])):
            self.make('moth.map("maps/a.map"):spawn { ["*"] = true }', form)
            self.assert_same_picture(self.screenshot(), expected)

    def test_a_broken_map_gives_its_line_and_the_cause(self):
        def layer(data, attributes=""):
            return f'<layer name="a" width="2" height="1" {attributes}>{data}</layer>'

        def packed(data, compression):
            text = base64.b64encode(data).decode()
            return layer(f'<data encoding="base64" compression="{compression}">{text}</data>')

        cases = {
            layer("<data>1,9</data>"): "has tile 9 at column 1, row 0",
            layer("<data>1</data>"): "has 1 cells, expected 2",
            layer("<data>1,x</data>"): 'has "x" at column 1',
            layer("<data>1,1</data>", 'opacity="1.5"'): 'opacity is "1.5", expected a number from',
            layer(""): "has no data",
            packed(zlib.compress(bytes(1 << 24)), "zlib"): "more cells than its 2x1",
            packed(zlib.compress(bytes(8))[:-3], "zlib"): "zlib data of layer \"a\" is damaged",
            packed(tiled.zstd_stored(bytes(8))[:-1], "zstd"): "it is cut short",
            packed(bytes(8), "lzma"): 'compression is "lzma"',
            '<layer width="60000" height="60000"><data>1</data></layer>': "at most 268435456 cells",
            '<tileset firstgid="9" source="../b.tsx"/>': "leads out of the game's folder",
            '<tileset firstgid="9" source="a.tmx"/>': None,
            '<imagelayer><image source="gone.png"/></imagelayer>': "gone.png",
            "<imagelayer><image><data>AA</data></image></imagelayer>": "embedded images",
            "<group>" * 40 + "</group>" * 40: "nest at most 32 deep",
            "<group>" * 200: "nest at most 128 deep",
            "<layer>": "not valid XML",
        }
        start = tiled.as_xml(tiled.plain_map(2, 1, [], [TILESET])).removesuffix("</map>")
        for inside, cause in cases.items():
            with self.subTest(cause):
                self.make('moth.map "a.tmx"',
                          {"a.tmx": f"{start}\r\n\r\n{inside}</map>", "sheet.png": SHEET})
                self.assert_fails(*["a.tmx:3: ", cause] if cause else ["expected a Tiled tileset"])

    def test_lines_of_json_count_those_of_its_cells(self):
        layers = [tiled.tile_layer("a", 2, 1, [0, 0]), tiled.tile_layer("b", 2, 1, [0, -1])]
        text = json.dumps(tiled.plain_map(2, 1, layers, []), indent=1)
        self.make('moth.map "a.tmj"', {"a.tmj": "\ufeff" + text})
        self.assert_fails(f"a.tmj:{text[:text.index('-1')].count(chr(10)) + 1}: ", "column 1")


def ldtk_layer(kind, **more):
    return {"__identifier": kind, "__type": kind, "__cWid": 4, "__cHei": 2, "__gridSize": 8,
            "layerDefUid": 1, **more}


def ldtk_tile(x, y, number, **more):
    return {"px": [x, y], "src": [number % 2 * 8, number // 2 * 8], "t": number, **more}


def ldtk_level(name, *layers, **more):
    return {"identifier": name, "iid": name + "-iid", "pxWid": 32, "pxHei": 16,
            "layerInstances": list(layers), **more}


def ldtk_files(levels=(), definition=(), **more):
    values = [{"value": 2, "identifier": "lava", "color": "#FF0000"},
              {"value": 5, "identifier": "ice", "color": "#0000FF"}]
    sheet = {"uid": 7, "identifier": "Sheet", "relPath": "sheet.png", "__cWid": 2, "__cHei": 2,
             "tileGridSize": 8, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}],
             "customData": [{"tileId": 1, "data": "note"}]}
    definitions = {"tilesets": [sheet],
                   "layers": [{"uid": 1, "intGridValues": values, **dict(definition)}]}
    return {"w/sheet.png": SHEET,
            "w/a.ldtk": {"jsonVersion": "1.5.3", "defs": definitions, "levels": levels, **more}}


class Ldtk(MapCase):
    def draw(self, level, script="", **more):
        self.make(f'local map = moth.map "w/a.ldtk" moth.spawn {{ map = map }} {script}',
                  ldtk_files([level], **more), pixel_art=True)
        return self.screenshot()

    def test_tiles_stack_stray_and_fade_until_their_cell_is_set(self):
        tiles = [ldtk_tile(0, 0, 0), ldtk_tile(0, 0, 1, a=0.5), ldtk_tile(11, 0, 2),
                 ldtk_tile(16, 0, 3), ldtk_tile(0, 8, 0), ldtk_tile(0, 8, 1)]
        layer = ldtk_layer("AutoLayer", autoLayerTiles=tiles, **{"__tilesetDefUid": 7})
        script = "assert(map.layers[2]:get(0, 1) == 2) map.layers[2]:set(0, 1, 0)"
        self.assert_boxes(self.draw(ldtk_level("A", layer), script),
                          ((127, 128, 0), 0, 0, 8, 8), (BLUE, 11, 0, 8, 8), (WHITE, 16, 0, 8, 8))

    def test_int_grids_show_their_colours_with_the_first_layer_in_front(self):
        front = ldtk_layer("IntGrid", intGridCsv=[2, 0, 0, 0, 0, 0, 0, 0],
                           **{"__pxTotalOffsetX": 4})
        back = ldtk_layer("IntGrid", intGridCsv=[5, 5, 0, 0, 0, 0, 0, 0])
        script = """local layer = map.layers[2]
                    assert(layer.value_names[layer:value(1, 0)] == "ice")
                    layer:set_value(3, 1, 2)"""
        self.assert_boxes(
            self.draw(ldtk_level("A", front, back, **{"__bgColor": "#00FF00"}), script),
            (GREEN, 0, 0, 32, 16), (BLUE, 0, 0, 16, 8), (RED, 4, 0, 8, 8), (RED, 24, 8, 8, 8))

    def test_a_background_is_cropped_and_scaled_or_repeats_within_the_level(self):
        place = {"topLeftPx": [2, 1], "scale": [2, 1], "cropRect": [8, 0, 8, 12]}
        level = ldtk_level("A", bgRelPath="sheet.png", **{"__bgPos": place})
        self.assert_boxes(self.draw(level), (GREEN, 2, 1, 16, 8), (WHITE, 2, 9, 16, 4))
        picture = self.draw({**level, "bgPos": "Repeat", "bgPivotX": 0.5})
        self.assertEqual([picture.getpixel((x, 0)) for x in range(0, 40, 8)],
                         [GREEN, RED, GREEN, RED, BLACK])

    def test_a_far_layer_shrinks_toward_the_middle_of_the_view(self):
        level = ldtk_level("A", ldtk_layer("IntGrid", intGridCsv=[0, 2, 0, 0, 0, 0, 0, 0]))
        far = {"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": True}
        self.assert_boxes(self.draw(level, definition=far), (RED, 20, 12, 4, 4))

    def test_entities_and_tiles_have_their_fields(self):
        cases = [("Int", 3, 3), ("Color", "#FF0000", [1, 0, 0, 1]), ("LocalEnum.A", "Key", "Key"),
                 ("FilePath", "b.txt", "w/b.txt"), ("EntityRef", {"entityIid": "e"}, "e"),
                 ("Array<Point>", [{"cx": 1, "cy": 2}, None], [{"column": 1, "row": 2}, False])]
        fields = [{"__identifier": kind, "__type": kind, "__value": value}
                  for kind, value, _ in cases + [("String", None, None)]]
        entity = {"__identifier": "Door", "iid": "e", "px": [12, 16], "__pivot": [0.5, 1],
                  "width": 8, "height": 4, "fieldInstances": fields,
                  "__tile": {"tilesetUid": 7, "x": 0, "y": 8, "w": 4, "h": 4}}
        level = ldtk_level("A", ldtk_layer("Entities", entityInstances=[entity]))
        question = '{ map:object("e").properties, map:tile(2).class, map:tile(2).properties }'
        self.assertEqual(self.ask('"w/a.ldtk"', question, ldtk_files([level])), [
            {kind: value for kind, _, value in cases}, "Solid", {"Solid": True, "data": "note"}])
        self.assert_boxes(self.draw(level))
        self.assert_boxes(self.draw(level, "map:spawn { Door = true }"), (BLUE, 8, 12, 8, 4))

    def test_levels_are_found_in_worlds_and_in_files_of_their_own(self):
        apart = ldtk_level("B", layerInstances=None, externalRelPath="a/B.ldtkl")
        worlds = [{"identifier": "One", "levels": [ldtk_level("A", worldX=5)]},
                  {"identifier": "Two", "worldLayout": "LinearHorizontal",
                   "levels": [ldtk_level("A", pxWid=40), apart]}]
        files = {**ldtk_files(worlds=worlds), "w/a/B.ldtkl": ldtk_level("B", pxWid=50)}
        for level, expected in (("nil", [32, 5]), ('"A"', [32, 5]), ('"Two/A"', [40, 0]),
                                ('"B-iid"', [50, 40]), ("3", [50, 40])):
            self.assertEqual(
                self.ask(f'"w/a.ldtk", {{ level = {level} }}', "{ map.width, map.level.x }", files),
                expected)
        self.make('moth.map("w/a.ldtk", { level = "C" })')
        self.assert_fails('w/a.ldtk: there is no level "C"; the project has 3: A, A, B')
