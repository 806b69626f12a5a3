"""Whole frames and picture files, against Pillow."""
import io
import random
import struct
import subprocess

from PIL import Image, ImageOps

from support import BACKENDS, BLACK, CORPUS, Case, needs_corpus, solid

SAMPLES = CORPUS / "png"
AT_CORNER = "origin_x = 0, origin_y = 0"


def noise(generator, width, height):
    return Image.frombytes("RGB", (width, height), generator.randbytes(3 * width * height))


class Frames(Case):
    def test_ten_thousand_sprites_from_loose_files(self):
        generator = random.Random(1)
        pictures = [noise(generator, generator.randint(4, 24), generator.randint(4, 24))
                    for _ in range(200)]
        for picture in pictures:
            picture.putalpha(picture.getchannel("R").point(lambda red: 255 * (red > 60)))
        sprites = [(generator.randrange(8), generator.randrange(200), generator.randrange(-3, 640),
                    generator.randrange(-3, 360)) for _ in range(10000)]
        self.make("""
            for layer, n, x, y in moth.read('sprites.txt'):gmatch('(%%S+) (%%S+) (%%S+) (%%S+)') do
              moth.spawn { layer = tonumber(layer), image = n .. '.png', x = tonumber(x),
                           y = tonumber(y), %s }
            end""" % AT_CORNER,
                  {"sprites.txt": "".join("%d %d %d %d\n" % sprite for sprite in sprites),
                   **{f"{n}.png": picture for n, picture in enumerate(pictures)}},
                  width=640, height=360)
        expected = solid(BLACK, 640, 360)
        for _, n, x, y in sorted(sprites, key=lambda sprite: sprite[0]):
            expected.paste(pictures[n], (x, y), pictures[n])
        for backend in BACKENDS:
            with self.subTest(backend):
                actual = self.screenshot("--stats", "stats.json", backend=backend)
                self.assert_same_picture(actual, expected)
                self.assertEqual(self.stats()["sprites"], 10000)
                self.assertLessEqual(self.stats()["draw_calls"], 2)

    def test_a_tga_may_start_from_any_corner(self):
        picture = noise(random.Random(3), 5, 4)
        for descriptor in (0x00, 0x10, 0x20, 0x30):  # 0x10: from the right; 0x20: from the top
            with self.subTest(descriptor):
                stored = ImageOps.mirror(picture) if descriptor & 0x10 else picture
                stored = stored if descriptor & 0x20 else ImageOps.flip(stored)
                header = struct.pack("<2xB9x2H2B", 2, *picture.size, 24, descriptor)
                self.make(f"moth.spawn {{ image = 'a.tga', {AT_CORNER} }}",
                          {"a.tga": header + stored.tobytes("raw", "BGR")}, width=5, height=4)
                self.assert_same_picture(self.screenshot(), picture)

    def test_images_larger_than_a_page(self):
        generator = random.Random(2)
        wide, tall = noise(generator, 4500, 40), noise(generator, 40, 4500)
        places = [("wide", -2000, 0), ("wide", -4050, 50), ("wide", -4400, 100),
                  ("tall", 0, -2000), ("tall", 60, -4050), ("tall", 120, -4400)]
        self.make("".join("moth.spawn { image = '%s.png', x = %d, y = %d, %s }\n"
                          % (*place, AT_CORNER) for place in places),
                  {"wide.png": wide, "tall.png": tall}, width=200, height=160)
        expected = solid(BLACK, 200, 160)
        for name, x, y in places:
            expected.paste(wide if name == "wide" else tall, (x, y))
        for backend in BACKENDS:
            with self.subTest(backend):
                self.assert_same_picture(self.screenshot(backend=backend), expected)


def bmp(size, bits, data, compression=0, table=b"", masks=()):
    header = struct.pack(f"<2i2HI20x{len(masks)}I", *size, 1, bits, compression, *masks)
    front = struct.pack("<I", 4 + len(header)) + header + table
    return b"BM" + struct.pack("<I4xI", 14 + len(front) + len(data), 14 + len(front)) + front + data


class Formats(Case):
    def test_a_photo_is_upright_in_every_orientation_and_byte_order(self):
        picture = noise(random.Random(3), 3, 2).resize((24, 16), Image.NEAREST)
        files, expected = {}, solid(BLACK, 18 * 24, 24)
        for i in range(18):
            exif, jpeg = Image.Exif(), io.BytesIO()
            exif.endian, exif[0x10f], exif[0x112] = "<>"[i % 2], "maker", i // 2 + 1
            picture.save(jpeg, "JPEG", exif=exif, quality=95, subsampling=0)
            self.assertIn([b"Exif\0\0II", b"Exif\0\0MM"][i % 2], jpeg.getvalue())
            files[f"{i}.jpg"] = jpeg.getvalue()
            expected.paste(ImageOps.exif_transpose(Image.open(jpeg)), (24 * i, 0))
        self.make("for i = 0, 17 do moth.spawn { image = i .. '.jpg', x = 24 * i, %s } end"
                  % AT_CORNER, files, width=18 * 24, height=24)
        self.assert_same_picture(self.screenshot(), expected, 3)

    def test_bmp_runs_literals_and_moves(self):
        table = b"".join(bytes((9, 0, 16 * i, 0)) for i in range(16))
        rows = ["0004400", "1212123", "5676660"]
        self.make("for i = 0, 1 do moth.spawn { image = i .. '.bmp', y = 3 * i, %s } end"
                  % AT_CORNER, width=7, height=6, files={
                      "0.bmp": bmp((7, 3), 4, bytes.fromhex(
                          "0003 5670 0366 0000  0612 0530 0000  0002 0300 0244 0001"), 2, table),
                      "1.bmp": bmp((7, -3), 8, bytes.fromhex(
                          "0002 0300 0204 0000  0007 0102 0102 0102 0300 0000"
                          "0003 0506 0700 0306 0100"), 1, table)})
        self.assertEqual(list(self.screenshot().getdata()),
                         [(16 * int(index), 0, 9) for row in rows * 2 for index in row])

    def test_bmp_with_alpha_in_a_header_of_56_bytes(self):
        file = bmp((2, 1), 32, bytes((255, 1, 2, 3, 0, 9, 9, 9)), 3,
                   masks=(0xff000000, 0xff0000, 0xff00, 0xff))
        self.make("moth.spawn { image = 'a.bmp', %s }" % AT_CORNER, {"a.bmp": file},
                  width=2, height=1, background="#0000ff")
        self.assertEqual(list(self.screenshot().getdata()), [(3, 2, 1), (0, 0, 255)])

    def test_a_broken_bmp_gives_the_cause(self):
        for file, message in [
            (bmp((4, 4), 8, b"\2\1", 1), "a.bmp: the picture is damaged or cut short"),
            (bmp((4, 4), 24, bytes(40)), "a.bmp: the picture is damaged or cut short"),
            (bmp((4, 4), 24, bytes(48), 4), "24 bits a pixel and compression 4"),
            (bmp((4, 20000), 8, b"\0\1", 1), "the picture is 4x20000"),
        ]:
            with self.subTest(message):
                self.make("moth.image 'a.bmp'", {"a.bmp": file})
                self.assert_fails(message)


def as_rgba(picture):
    if picture.format == "BMP":  # Pillow 9 misreads 4-bit runs
        png = subprocess.check_output(["convert", picture.filename, "png:-"])
        picture = Image.open(io.BytesIO(png))
    if picture.mode == "I":  # 16-bit grey, which Pillow would clip rather than scale
        grey = Image.new("RGBA", picture.size)
        key = picture.info.get("transparency")
        grey.putdata([(value >> 8,) * 3 + (255 * (value != key),) for value in picture.getdata()])
        return grey
    return picture.convert("RGBA")


@needs_corpus
class Samples(Case):
    def check(self, suffix, tolerance):
        paths = sorted(SAMPLES.rglob("*" + suffix))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.check_file(path, tolerance)

    def check_file(self, path, tolerance):
        main = f"moth.spawn {{ image = '{path.name}', {AT_CORNER} }}"
        self.make(main, {path.name: path.read_bytes()})
        with Image.open(path) as picture:
            rgba = as_rgba(picture)
        self.make(main, width=rgba.width, height=rgba.height, background="#4080c0")
        expected = Image.new("RGBA", rgba.size, "#4080c0")
        expected.alpha_composite(rgba)
        translucent = any(rgba.getchannel("A").histogram()[1:255])  # premultiplying rounds once
        self.assert_same_picture(self.screenshot(), expected.convert("RGB"),
                                 tolerance + translucent)

    def test_png(self):
        self.check(".png", 0)

    def test_gif(self):
        self.check(".gif", 0)

    def test_tga(self):
        self.check(".tga", 0)

    def test_bmp(self):
        self.check(".bmp", 1)  # decoders widen 5-bit channels in different ways

    def test_jpeg(self):
        self.check(".jpg", 3)  # the standard leaves the rounding of each step open
