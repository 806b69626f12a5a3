"""Font files of every kind, against Pillow and against the pixels that they were made from."""
import json
import math
import random
import re
import shutil
import struct
import unicodedata
import unittest
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat

from support import (BACKENDS, BLACK, CORPUS, DEJAVU, RED, ROOT, Case, file_bytes, needs_corpus,
                     solid)

SAMPLES = CORPUS / "bmfont"
EMOJI = Path("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf")
BOX = ("x", "y", "width", "height")
CHAR = ("id", *BOX, "xoffset", "yoffset", "xadvance", "page", "chnl")


def quoted(text):
    return '"' + "".join(f"\\{byte:03}" for byte in text.encode()) + '"'


def label(text, font, fields=""):
    return f"moth.spawn {{ text = {quoted(text)}, font = moth.font({font}), {fields} }}\n"


def ink(picture):
    return ImageStat.Stat(picture.convert("L")).sum[0] / 255


def gap(a, b):
    """The share of the ink that differs."""
    return ink(ImageChops.difference(a.convert("L"), b.convert("L"))) / ink(b)


def soft_share(picture):
    """Of the lit pixels, those that are neither dark nor bright."""
    counts = picture.convert("L").histogram()
    return sum(counts[32:224]) / sum(counts[32:])


def compose(text, chars, kernings, coverage, size):
    """White text, from the specification. `coverage` gives a character's page as greys."""
    picture, x = solid(BLACK, *size), 4
    for code, following in zip(map(ord, text), map(ord, text[1:] + "\0")):
        char = chars[code]
        left, top, width, height = (char[name] for name in BOX)
        picture.paste("white", (x + char["xoffset"], 4 + char["yoffset"]),
                      coverage(char).crop((left, top, left + width, top + height)))
        x += char["xadvance"] + kernings.get((code, following), 0)
    return picture


def spell(form, chars, kernings, files, packed):
    if form == "binary":
        blocks = [struct.pack("<hBBH8B", -10, 0xc0, 0, 100, *[0] * 8) + b"name\0",
                  struct.pack("<5H5B", 14, 11, 64, 16, len(files), packed, 0, 0, 0, 0),
                  b"".join(name.encode() + b"\0" for name in files),
                  b"".join(struct.pack("<I4H3h2B", *c.values()) for c in chars.values()),
                  b"".join(struct.pack("<2Ih", *pair, k) for pair, k in kernings.items())]
        return b"BMF\3" + b"".join(
            struct.pack("<BI", i, len(block)) + block for i, block in enumerate(blocks, 1))
    records = [("info", {"face": "A b=c", "size": -10}),
               ("common", {"lineHeight": 14, "base": 11, "packed": packed}),
               *(("page", {"id": i, "file": name}) for i, name in enumerate(files)),
               *(("char", char) for char in chars.values()),
               *(("kerning", dict(first=a, second=b, amount=k)) for (a, b), k in kernings.items())]
    if form == "xml":
        root = ElementTree.Element("font")
        for tag, fields in records:
            ElementTree.SubElement(root, tag, {key: str(value) for key, value in fields.items()})
        return ElementTree.tostring(root, "utf-8")
    blank, between = {"text": (" ", "  "), "tabs": ("\t", "\t"), "run together": (" ", "")}[form]
    return "\ufeff" + "".join(
        f'{tag}{blank}letter="""' + "".join(
            f"{between}{key}={json.dumps(value, ensure_ascii=False)}"
            for key, value in fields.items()) + "\r\n"
        for tag, fields in records)


def disc_field(size=32, radius=10, spread=4):
    """A disc in the median of three channels, of which each by itself is wrong somewhere."""
    field = Image.new("RGB", (size, size))
    for y in range(size):
        for x in range(size):
            inside = radius - math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2)
            value = round(255 * min(1, max(0, 0.5 + inside / spread)))
            field.putpixel((x, y), (value, 255 * (x > size / 2), 255 * (x <= size / 2)))
    return field


def disc_atlas(origin="bottom"):
    up = origin == "bottom"
    bounds = {"left": 0.5, "right": 31.5, "top": 39.5 if up else 0.5, "bottom": 8.5 if up else 31.5}
    plane = {"left": 0.5 / 32, "right": 31.5 / 32, "top": (31.5 if up else -31.5) / 32,
             "bottom": (0.5 if up else -0.5) / 32}
    page = Image.new("RGB", (32, 40))
    page.paste(disc_field())
    return {"f.png": page, "f.json": {
        "atlas": {"type": "msdf", "distanceRange": 4, "size": 32, "height": 40, "yOrigin": origin},
        "metrics": {"emSize": 1, "lineHeight": 1, "ascender": 1 if up else -1},
        "glyphs": [{"unicode": 111, "advance": 1, "planeBounds": plane, "atlasBounds": bounds}],
        "kerning": [{"unicode1": 111, "unicode2": 111, "advance": -0.25}]}}


def read_tables(font):
    records = struct.iter_unpack(">4s3I", font[12:12 + 16 * int.from_bytes(font[4:6], "big")])
    return {tag: font[at:at + size] for tag, _, at, size in records}


def write_tables(tables, start=0):
    """A TrueType font, for the offset `start` of its file."""
    directory, contents = struct.pack(">I4H", 0x10000, len(tables), 0, 0, 0), b""
    for tag, table in sorted(tables.items()):
        at = start + 12 + 16 * len(tables) + len(contents)
        directory += struct.pack(">4s3I", tag, 0, at, len(table))
        contents += table + bytes(-len(table) % 4)
    return directory + contents


def collection(first, second):
    first = write_tables(read_tables(first), 20)
    return (struct.pack(">4s4I", b"ttcf", 0x10000, 2, 20, 20 + len(first)) + first +
            write_tables(read_tables(second), 20 + len(first)))


class BitmapFonts(Case):
    def sample(self, seed, packed):
        dice = random.Random(seed)
        greys = [Image.frombytes("L", (64, 16), dice.randbytes(64 * 16)) for _ in range(4)]
        chars = {}
        for i, code in enumerate(map(ord, 'A"é中😀')):
            chars[code] = dict(zip(CHAR, (
                code, 12 * i, dice.randint(0, 4), dice.randint(1, 9), dice.randint(1, 12),
                dice.randint(-2, 2), dice.randint(-2, 3), dice.randint(4, 10),
                0 if packed else i % 2, 1 << i % 4 if packed else 15)))
        kernings = {(dice.choice(list(chars)), dice.choice(list(chars))): dice.randint(-3, 3)
                    for _ in range(15)}
        return greys, chars, kernings, "".join(map(chr, dice.choices(list(chars), k=24)))

    def test_every_form_and_kind_of_page(self):
        for seed, kind in enumerate(("grey", "palette", "alpha", "packed")):
            packed = int(kind == "packed")
            greys, chars, kernings, text = self.sample(seed, packed)
            white = Image.new("L", (64, 16), 255)
            pages = {"grey": greys[:2], "palette": [grey.convert("P") for grey in greys[:2]],
                     "alpha": [Image.merge("LA", (white, grey)) for grey in greys[:2]],
                     "packed": [Image.merge("RGBA", [greys[i] for i in (2, 1, 0, 3)])]}[kind]
            files = {f"pages/é {i}.png": page for i, page in enumerate(pages)}
            expected = compose(
                text, chars, kernings,
                lambda c: greys[c["chnl"].bit_length() - 1 if packed else c["page"]], (256, 24))
            for form in ["text", "xml", "binary"] + ["tabs", "run together"] * packed:
                with self.subTest(kind=kind, form=form):
                    font = spell(form, chars, kernings, ["../" + name for name in files], packed)
                    self.make(label(text, '"fonts/f.fnt"', "x = 4, y = 4"),
                              {"fonts/f.fnt": font, **files}, width=256, height=24)
                    backend = BACKENDS[form == "binary"]
                    self.assert_same_picture(self.screenshot(backend=backend), expected, 2)

    def test_a_character_is_found_in_whichever_spelling_the_font_has(self):
        grey = Image.frombytes("L", (64, 16), random.Random(0).randbytes(64 * 16))
        own = "e\u0301ñ\u2126\u0915\u0958"
        chars = {ord(c): dict(zip(CHAR, (ord(c), 9 * i, 0, 8, 8, 0, 0, 9, 0, 15)))
                 for i, c in enumerate(own)}
        files = {"f.fnt": spell("text", chars, {}, ["a.png"], 0), "a.png": grey}
        for text in own, unicodedata.normalize("NFC", own), unicodedata.normalize("NFD", own):
            self.make(label(text, '"f.fnt"', "x = 4, y = 4"), files, width=80, height=16)
            self.assert_same_picture(self.screenshot(),
                                     compose(own, chars, {}, lambda _: grey, (80, 16)), 2)

    def test_broken_files(self):
        greys, chars, kernings, _ = self.sample(0, 0)
        text, xml, binary = (file_bytes(spell(form, chars, kernings, ["a.png", "a.png"], 0))
                             for form in ("text", "xml", "binary"))
        atlas = json.dumps(disc_atlas()["f.json"], indent=1)
        for font, message in [
            (b"", "f.fnt: the file is empty"),
            (b"wOF2....", "WOFF"),
            (text.replace(b"xadvance", b"advance", 1), "f.fnt:5: char has no xadvance"),
            (text.replace(b"x=12", b"x=twelve"), 'f.fnt:6: char: x is "twelve"'),
            (text.replace(b"x=12", b"x=64"), "is outside a.png (64x16)"),
            (text.replace(b"page=1", b"page=7"), "page 7, which the font does not name"),
            (text.replace(b"a.png", b"b.png"), "f.fnt: page 0: b.png"),
            (text.replace(b"a.png", b"../a.png"), "leads out"),
            (text + b"distanceField fieldType=ramp", '"ramp" is not supported'),
            (b"chars count=999\n" + text[:text.index(b" chnl")].replace(b"chars", b"#"),
             "f.fnt: cut short: it has 1 characters, and says count=999"),
            (text.decode().encode("utf-16"), "f.fnt: the file is UTF-16; save it as UTF-8"),
            (xml[:-9], "f.fnt:1:"),
            (binary[:-3], "cut short"),
            (b"BMF\2" + binary[4:], "version 2"),
            (atlas.replace('"size": 32', '"size": -1'), "f.fnt:5: size is -1"),
            (atlas.replace('"unicode"', '"index"'), "listed by index"),
        ]:
            with self.subTest(message):
                self.make('moth.font("f.fnt")', {"f.fnt": font, "a.png": greys[0]})
                self.assert_fails(message)

    def test_damaged_files_never_crash(self):
        greys, chars, kernings, text = self.sample(0, 0)
        dice, files = random.Random(1), {"a.png": greys[0]}
        sources = [file_bytes(spell(form, chars, kernings, ["a.png", "a.png"], 0))
                   for form in ("text", "xml", "binary")] + [file_bytes(disc_atlas()["f.json"])]
        for i in range(200):
            damaged = bytearray(sources[i % 4])
            damaged[dice.randrange(len(damaged))] = dice.choice(b'\0\xff\x7f-9e." ')
            files[f"{i}.fnt"] = bytes(damaged)
            if i % 4 == 3:
                files[f"{i}.png"] = disc_atlas()["f.png"]
        self.make(f"""for i = 0, 199 do
              local ok, font = pcall(moth.font, i .. ".fnt", nil, {{ outline = 1 }})
              if ok then moth.spawn {{ text = {quoted("o?" + text[:4])}, font = font }} end
              assert(ok or font:find(i .. ".fnt", 1, true), font)
            end""", files)
        self.headless()

    def test_distance_fields_stay_sharp_and_take_wide_outlines(self):
        bmfont = {"f.png": disc_field(), "f.json": """info size=32
            common lineHeight=32 base=32\npage id=0 file="f.png"
            distanceField fieldType=msdf distanceRange=4
            char id=111 x=0 y=0 width=32 height=32 xoffset=0 yoffset=0 xadvance=32
            kerning first=111 second=111 amount=-8"""}
        for files, backend in zip((disc_atlas(), disc_atlas("top"), bmfont), BACKENDS * 2):
            font = '"f.json", 16, { outline = 2.5, outline_color = 0xff0000 }'
            self.make(label("oo", font, "scale = 12"), files, width=340, height=192)
            red, green, _ = self.screenshot(backend=backend).split()
            self.assertAlmostEqual(ink(green) / (2 * math.pi * 60 ** 2), 1, delta=0.01)
            self.assertLess(soft_share(green), 0.03)
            for actual, expected in zip(green.getbbox() + red.getbbox(),
                                        (36, 36, 300, 156, 6, 6, 330, 186)):
                self.assertAlmostEqual(actual, expected, delta=1)


@unittest.skipUnless(DEJAVU.exists(), f"{DEJAVU} is absent")
class Typefaces(Case):
    def stage(self, main, **config):
        self.make(main, {"d.ttf": DEJAVU.read_bytes()}, **{"width": 640, "height": 120, **config})

    def draw(self, main, backend="software", **config):
        self.stage(main, **config)
        return self.screenshot(backend=backend)

    def test_widths_are_those_of_raqm(self):
        dice, font = random.Random(2), ImageFont.truetype(str(DEJAVU), 2048)
        texts = [letters[0] + "".join(dice.choices(letters, k=30)) for letters in
                 30 * ["AVTofil 1.,Yé-ÿ"] + 10 * ["ГАТд.о ", "لامسب ", "aWe\u0301fi"]]
        self.stage("".join(f'print((moth.font("d.ttf", 2048):measure({quoted(text)})))\n'
                           for text in texts))
        for text, width in zip(texts, self.headless().stdout.split(), strict=True):
            self.assertAlmostEqual(float(width), font.getlength(text), delta=0.5, msg=text)

    def test_pictures_are_those_of_pillow(self):
        font = ImageFont.truetype(str(DEJAVU), 60 * 4)
        for text in ("AVAST, office! q\u0323", "שלום (עולם) 12.5% ab!", "ab [שלום 1-2] c (d)",
                     "السلام عليكم 45%"):
            with self.subTest(text):
                expected = solid(BLACK, 700 * 4, 120 * 4)
                ImageDraw.Draw(expected).text((0, 56 * 4), text, "white", font, "ls")
                drawn = self.draw(label(text, '"d.ttf", 60'), width=700)
                self.assertLess(gap(drawn, expected.reduce(4)), 0.13)

    def test_zoomed_text_is_as_sharp_as_large_text(self):
        large = self.draw(label("Rag", '"d.ttf", 96'))
        for backend in BACKENDS:
            for options in "", "sdf = true":
                zoomed = self.draw(label("Rag", f'"d.ttf", 12, {{ {options} }}',
                                         "scale = 8, y = 1"), backend)
                self.assertLess(gap(zoomed, large), 0.08)
                self.assertLess(soft_share(zoomed), 1.2 * soft_share(large))

    def test_no_dark_fringes(self):
        main = ""
        for i, font in enumerate(('"d.ttf", 20', '"d.ttf", 20, { sdf = true }', "nil, 24")):
            for fields in "", "rotation = 0.4, scale = 1.7", "scale = 0.43, alpha = 0.5":
                main += label("Ogé", font, f"x = {30.3 + 150 * i}, y = 9.6, {fields}")
        for backend in BACKENDS:
            self.assertGreater(ink(self.draw(main, backend)), 500)
            self.assert_same_picture(self.draw(main, backend, background="#ffffff"),
                                     solid("white", 640, 120), 1)

    def test_outlines_and_shadows(self):
        for sdf in "false", "true":
            options = f"sdf = {sdf}, outline = 6, outline_color = 0xff0000, shadow = {{ 90, 5 }}"
            red, green, blue = self.draw(label(
                "H", f'"d.ttf", 80, {{ {options}, shadow_color = 0x0000ff }}', "x = 9")).split()
            shadow = ImageChops.subtract(blue, green).getbbox()
            for i, (inner, outer) in enumerate(zip(green.getbbox(), red.getbbox())):
                self.assertAlmostEqual(outer - inner, 6 if i > 1 else -6, delta=1)
                self.assertAlmostEqual(shadow[i] - outer, (90, 5)[i % 2], delta=1)

    def test_fallbacks_share_the_baseline(self):
        mixed = self.draw(label("HЖ", 'nil, 48, { fallbacks = { "d.ttf" } }', "y = 20"))
        apart = self.draw(label("H", "nil, 48", "y = 20") +
                          label("Ж", '"d.ttf", 48', "x = 24, y = 20 + 40 - 45"))
        self.assert_same_picture(mixed, apart)

    def test_earlier_frames_leave_no_trace(self):
        self.stage("""local font, frame = moth.font("d.ttf", 20, { outline = 1 }), 0
            function moth.load(arguments) frame = tonumber(arguments[1]) end
            function moth.update() frame = frame + 1 end
            function moth.draw()
              moth.gfx.text("Wg@" .. frame, 0, 0, { font = font, scale = 4 + frame / 100 })
            end""", width=800, height=300)
        after_many = self.screenshot("--stats", "stats.json", "--", 0, frames=300)
        self.assertEqual(self.stats()["draw_calls"], 1)
        self.assert_same_picture(after_many, self.screenshot("--", 299))

    def test_equivalent_spellings_look_alike(self):
        text = "Việt café Ångström Ω й שָׁלוֹם"
        for font in '"d.ttf", 30', 'nil, 24, { fallbacks = { "d.ttf" } }':
            self.assert_same_picture(*(self.draw(label(unicodedata.normalize(form, text), font))
                                       for form in ("NFC", "NFD")))

    def test_direction_and_language_are_those_of_pillow(self):
        font = ImageFont.truetype(str(DEJAVU), 60 * 4)
        for text, name, value in ("Moth محرك!", "direction", "rtl"), ("ббб", "language", "sr"):
            expected = solid(BLACK, 640 * 4, 120 * 4)
            ImageDraw.Draw(expected).text((0, 56 * 4), text, "white", font, "ls", **{name: value})
            option = f'{name} = "{value}"'
            self.assertGreater(gap(self.draw(label(text, '"d.ttf", 60')), expected.reduce(4)), 0.2)
            drawn = self.draw(label(text, f'"d.ttf", 60, {{ {option} }}'))
            self.assertLess(gap(drawn, expected.reduce(4)), 0.13)
            self.assert_same_picture(self.draw(label(text, '"d.ttf", 60', option)), drawn)

    def test_any_font_of_a_collection(self):
        mono = DEJAVU.with_name("DejaVuSansMono.ttf").read_bytes()
        files = {"c.ttc": collection(DEJAVU.read_bytes(), mono), "0.ttf": DEJAVU.read_bytes(),
                 "1.ttf": mono}
        pictures = []
        for first, second in ('"c.ttc"', '"c.ttc", 16, { index = 1 }'), ('"0.ttf"', '"1.ttf"'):
            self.make(label("Жil", first) + label("Жil", second, "x = 40") +
                      label("Ж", f"nil, 24, {{ fallbacks = {{ moth.font({second}) }} }}", "x = 80"),
                      files, width=120, height=30)
            pictures.append(self.screenshot())
        self.assert_same_picture(*pictures)
        self.make('moth.font("c.ttc", 16, { index = 2 })', files)
        self.assert_fails("c.ttc: index is 2, but the file has 2 fonts, counted from 0")
        self.make('moth.font("c.ttc", 16, { index = 1 })', {"c.ttc": files["c.ttc"][:-9]})
        self.assert_fails("c.ttc: the font is cut short")

    def test_colour_layers_are_stacked(self):
        h, i, o = (ord(letter) - 29 for letter in "HIO")  # their glyphs in DejaVu
        layers = struct.pack(">6H", h, 0, o, 1, i, 0xffff)
        tables = read_tables(DEJAVU.read_bytes()) | {
            b"COLR": struct.pack(">2H2I4H", 0, 1, 14, 20, 3, h, 0, 3) + layers,
            b"CPAL": struct.pack(">4HIH", 0, 2, 1, 2, 14, 0) + bytes.fromhex("0000ffff ff000080")}
        expected = self.draw(label("H", '"d.ttf", 80', "color = 0xff0000") +
                             label("O", '"d.ttf", 80', "color = { 0, 0, 1, 128 / 255 }") +
                             label("I", '"d.ttf", 80'))
        self.make(label("H", '"c.ttf", 80'), {"c.ttf": write_tables(tables)}, width=640, height=120)
        self.assert_same_picture(self.screenshot(), expected, 2)

    @unittest.skipUnless(EMOJI.exists(), f"{EMOJI} is absent")
    def test_colour_emoji_are_those_of_pillow(self):
        # DejaVu has the heart and the digit too, and must not break up these sequences.
        text, expected = "🦋❤\ufe0f👩\u200d❤\ufe0f\u200d👩🇫🇷1\ufe0f\u20e3", solid(BLACK, 700, 140)
        ImageDraw.Draw(expected).text((0, 101), text, font=ImageFont.truetype(str(EMOJI), 109),
                                      anchor="ls", embedded_color=True)
        for font, backend in zip(('"e.ttf", 109', '"d.ttf", 109, { fallbacks = { "e.ttf" } }'),
                                 BACKENDS):
            self.make(label(text, font), {"d.ttf": DEJAVU.read_bytes(),
                                          "e.ttf": EMOJI.read_bytes()}, width=700, height=140)
            for drawn, channel in zip(self.screenshot(backend=backend).split(), expected.split()):
                self.assertLess(gap(drawn, channel), 0.05)

    def test_an_outline_is_as_wide_all_round(self):
        """Against the glyphs stamped all over a disc."""
        plain = self.draw(label("g@W8", '"d.ttf", 70', "x = 20, y = 10")).convert("L")
        for radius in 2, 9:
            expected = plain
            for step in range(64):
                turn, reach = step * math.pi / 16, radius / (1 + step // 32)
                expected = ImageChops.lighter(expected, plain.rotate(
                    0, Image.BILINEAR, translate=(reach * math.cos(turn), reach * math.sin(turn))))
            font = f'"d.ttf", 70, {{ outline = {radius}, outline_color = 0xffffff }}'
            self.assertLess(gap(self.draw(label("g@W8", font, "x = 20, y = 10")), expected), 0.03)

    def test_small_letters_end_on_whole_pixels(self):
        self.stage("".join(label("zzzz", f'"d.ttf", {size}', f"x = {(size - 14) * 60}")
                           for size in range(14, 24)))
        picture = self.screenshot().convert("L")
        for left in range(0, 600, 60):
            word = picture.crop((left, 0, left + 60, 40))
            word = word.crop(word.getbbox())
            for y in 0, word.height - 1:
                self.assertGreater(word.crop((0, y, word.width, y + 1)).getextrema()[1], 240)

    def test_damaged_files_never_crash(self):
        dice, files = random.Random(3), {}
        for i in range(60):
            damaged = bytearray((ROOT / "examples/gallery/moth-sans.ttf").read_bytes())
            for _ in range(12):
                damaged[dice.randrange(4, dice.choice((600, len(damaged))))] = dice.randrange(256)
            files[f"{i}.ttf"] = bytes(damaged)
        self.make("""for i = 0, 59 do
              local ok, font = pcall(moth.font, i .. ".ttf", nil, { outline = i % 2 })
              if ok then moth.spawn { text = "Hamburgefonstiv 0189", font = font } end
              assert(ok or font:find(i .. ".ttf", 1, true), font)
            end""", files)
        self.screenshot()

    def test_heaps_of_marks_and_brackets_take_linear_time(self):
        """In quadratic time, each would take many minutes."""
        self.stage("""for _, text in ipairs { utf8.char(0x301, 0x323), "(a" } do
              print(select(3, moth.font("d.ttf"):measure("א" .. text:rep(400000))))
            end""")
        self.assertEqual(self.headless().stdout.split(), ["1", "1"])

    def test_a_cut_file_is_refused(self):
        self.make('moth.font("d.ttf")', {"d.ttf": DEJAVU.read_bytes()[:300000]})
        self.assert_fails("d.ttf: the font is cut short")


class Names(Case):
    """A file has a name in one spelling, and the game asks for it in the other."""

    FILES = {
        "été/é.png": solid(RED), "été/é.lua": "return {}",
        "é.wav": (ROOT / "tests/scenes/sound/flat.wav").read_bytes(),
        "s.json": json.dumps({
            "frames": [{"filename": f"é_{i}", "frame": dict(x=i, y=0, w=1, h=1)} for i in (0, 1)],
            "meta": {"image": "été/é.png", "frameTags": [{"name": "arrêt", "from": 1, "to": 1}],
                     "slices": [{"name": "tête", "keys": [
                         {"frame": 0, "bounds": dict(x=0, y=0, w=1, h=1)}]}]}},
            ensure_ascii=False),
        "é.world": json.dumps({"maps": [{"fileName": "m.tmx"}]}),
        "p.tiled-project": json.dumps({"propertyTypes": [{
            "type": "class", "name": "épée", "useAs": ["object"],
            "members": [{"name": "hp", "type": "int", "value": 3}]}]}, ensure_ascii=False),
        "m.tmx": """<map orientation="orthogonal" width="1" height="1" tilewidth="8"
            tileheight="8"><objectgroup name="forêt">
            <object id="1" name="clé" type="épée"/></objectgroup></map>"""}
    TEST = """test("légende", function(t)
          t:ok(rawequal(moth.image("été/é.png"), moth.image(OTHER("été/é.png"))))
          t:ok(rawequal(require "été.é", require(OTHER("été.é"))))
          t:equal(moth.map("é.world", { level = "é/m" }).objects[1].properties.hp, 3)
          moth.sound(OTHER("é.wav")):play()
          t:equal(#t:sounds("é.wav"), 1)
          local sheet, map = moth.sheet("s.json"), moth.map("m.tmx")
          t:equal(sheet:animation("arrêt").frames, { sheet:frame("é_1") })
          t:ok(sheet.animations["arrêt"] and sheet.slices["tête"] == sheet:slice("tête"))
          t:equal(sheet:animation("é").frames, sheet.frames)
          t:ok(map:layer("forêt") and map:object("clé"))
          t:equal(#map:spawn { ["épée"] = true }, 1)
          t:ok(rawequal(moth.bus("é"), moth.bus(OTHER("é"))))
          moth.spawn { body = moth.body { radius = 4, layer = OTHER("é") } }
          moth.input.bind(OTHER("é"), "space")
          t:hold("é")
          function moth.update() typed = moth.input.text() end
          t:type("é")
          t:ok(typed == "\\195\\169" and moth.input.down("é"))
          t:equal(#moth.query.point(0, 0, "é"), 1)
          t:equal({ "é" }, { OTHER("é") })
          t:fails(function() t:equal("\\255é", OTHER("\\255é")) end)
          t:fails(function() error(OTHER("é")) end, "é")
        end)"""

    def test_both_ways(self):
        for saved, asked in ("NFD", "NFC"), ("NFC", "NFD"):
            def respell(text, form=saved):
                return unicodedata.normalize(form, text) if isinstance(text, str) else text
            shutil.rmtree(self.game, ignore_errors=True)
            test = re.sub(r'OTHER(\(".*?"\))', lambda m: respell(m[1]), respell(self.TEST, asked))
            files = {respell(name): respell(data, asked if name[:2] in ("s.", "p.") else saved)
                     for name, data in self.FILES.items()}
            files["s.json"] = re.sub('name": ".*?"', lambda m: respell(m[0]), files["s.json"])
            self.make("", {**files, "tests/a_test.lua": test})
            done = self.moth("test", "game", "--filter", respell("légende"))
            self.assertIn("1 passed", done.stdout)


def is_shown_alone(character):
    """Not a control, a separator, a mark, or another spelling of some character."""
    return (unicodedata.category(character) not in ("Cc", "Cf", "Zl", "Zp", "Mn") and
            unicodedata.is_normalized("NFC", character))


def read_bmfont(path):
    """The characters, kerning pairs and pages of the text and binary forms."""
    data = path.read_bytes()
    if data.startswith(b"BMF"):
        blocks, at = {}, 4
        while at < len(data):
            kind, size = struct.unpack_from("<BI", data, at)
            blocks[kind], at = data[at + 5:at + 5 + size], at + 5 + size
        return ({c[0]: dict(zip(CHAR, c)) for c in struct.iter_unpack("<I4H3h2B", blocks[4])},
                {(a, b): k for a, b, k in struct.iter_unpack("<2Ih", blocks[5])},
                blocks[3].decode().split("\0")[0])
    records = [(line.split()[0], {k: int(v) for k, v in re.findall(r"(\w+)=(-?\d+)", line)})
               for line in data.decode().splitlines()]
    return ({r["id"]: r for tag, r in records if tag == "char"},
            {(r["first"], r["second"]): r["amount"] for tag, r in records if tag == "kerning"},
            re.search('file="(.*)"', data.decode())[1])


@needs_corpus
class Corpus(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.game, copy_function=shutil.copyfile)

    def test_bitmap_fonts(self):
        for name in ("bmfont_rs/anton_latin.fnt", "pixelperfectengine/OpenSans-reg-14.fnt",
                     "raylib/noto_cjk.fnt"):
            with self.subTest(name):
                chars, kernings, file = read_bmfont(SAMPLES / name)
                with Image.open((SAMPLES / name).parent / file) as page:
                    grey = page.getchannel("A") if page.mode == "RGBA" else page.convert("L")
                text = "LTAVYJ" + "".join(
                    chr(code) for code in chars if is_shown_alone(chr(code)))
                self.make(label(text, f'"{name}"', "x = 4, y = 4"), width=8192, height=80)
                expected = compose(text, chars, kernings, lambda _: grey, (8192, 80))
                self.assert_same_picture(self.screenshot(), expected, 2)

    def check_field(self, name, character, page, box, corner):
        """At the font's own size, the pixels over half lit are those where the median is."""
        with Image.open(SAMPLES / page) as whole:
            r, g, b = whole.convert("RGB").crop(box).split()
        median = ImageChops.lighter(ImageChops.darker(r, g),
                                    ImageChops.darker(ImageChops.lighter(r, g), b))
        expected = Image.new("L", (320, 320))
        expected.paste(median, tuple(map(round, corner)))
        x, y = (round(value) - value for value in corner)
        self.make(label(character, f'"{name}"', f"x = {x}, y = {y}"), width=320, height=320)
        self.assertLess(gap(*(picture.convert("L").point(lambda value: 255 * (value > 127))
                              for picture in (self.screenshot(), expected))), 0.01)

    def test_msdf_bmfont(self):
        root = ElementTree.parse(SAMPLES / "pixijs/Roboto-Regular.fnt")
        one_of_each_page = {c.get("page"): c for c in root.iter("char") if c.get("char").isalnum()}
        for char in one_of_each_page.values():
            x, y, width, height, *corner = (int(char.get(name)) for name in CHAR[1:7])
            self.check_field("pixijs/Roboto-Regular.fnt", char.get("char"),
                             f"pixijs/atlas.{char.get('page')}.png",
                             (x, y, x + width, y + height), corner)

    def test_msdf_atlas(self):
        atlas = json.loads((SAMPLES / "fontwriter/Geo-msdf.json").read_text())
        for glyph in (g for g in atlas["glyphs"] if chr(g["unicode"]) in "Rg"):
            page, plane = glyph["atlasBounds"], glyph["planeBounds"]
            box = (page["left"] - 0.5, 2047.5 - page["top"], page["right"] + 0.5,
                   2048.5 - page["bottom"])
            baseline = round(260 * atlas["metrics"]["ascender"])
            self.check_field("fontwriter/Geo-msdf.json", chr(glyph["unicode"]),
                             "fontwriter/Geo-msdf.png", tuple(map(int, box)),
                             (260 * plane["left"] - 0.5, baseline - 260 * plane["top"] - 0.5))
