"""Whole frames and picture files, against Pillow."""
import random

from PIL import Image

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


def as_rgba(picture):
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
