"""What is too large is refused by name, without first taking the memory or the time."""
import os
import resource
import struct
import zipfile
import zlib

from support import Case, is_sanitized

SANITIZED = is_sanitized()


def capped(mebibytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        if not SANITIZED:  # a sanitizer reserves terabytes of addresses
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
    return cap


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk))
            + b"\0\0\0\0IDAT")


class Limits(Case):
    def setUp(self):
        super().setUp()
        self.environment["MOTH_THREADS"] = "1"
        self.environment.pop("MALLOC_PERTURB_", None)  # it would touch every page

    def assert_refused(self, *parts, mebibytes=600, **options):
        self.assert_fails(*parts, preexec_fn=capped(mebibytes), **options)

    def test_script_memory_cannot_be_caught(self):
        self.environment["MOTH_SCRIPT_MEMORY"] = "32"
        for hog in ("local t = {} for i = 1, 1e9 do t[i] = i end",
                    "local t while true do t = { t } end",
                    "local s = 'x' while true do s = s .. s end",
                    "X = ('x'):rep(1e9)",
                    "while true do moth.spawn {} end"):
            for words in [], ["--seed", 1]:
                with self.subTest(hog, words=words):
                    self.make(f"pcall(coroutine.wrap(function()\n{hog}\nend))")
                    self.assert_refused("main.lua:2: scripts take more than the limit of 32 MiB",
                                        words=words)

    def test_script_memory_has_a_limit_unless_told(self):
        self.make("\nX = ('x'):rep(1.1e9)")
        self.assert_refused("main.lua:2: scripts take more than the limit of 1024 MiB")

    def test_garbage_is_given_back(self):
        self.environment["MOTH_SCRIPT_MEMORY"] = "32"
        self.make("for i = 1, 1000 do X = ('x'):rep(1e5 + i) end")
        self.headless()

    def test_memory_outside_lua(self):
        self.environment["MOTH_MEMORY"] = "200"
        self.make("local all = {}\nfor i = 1, 250 do all[i] = moth.canvas(512, 512)"
                  " all[i]:set_pixel(0, 0) end while true do end")
        self.assert_refused("main.lua:2: the game takes more than the limit of 200 MiB",
                            mebibytes=3000)

    def test_canvases_together(self):
        self.make("local all = {}\nfor i = 1, 100 do all[i] = moth.canvas(8192, 8192) end")
        self.assert_refused("main.lua:2: images and canvases take more than the limit of 2048 MiB",
                            mebibytes=3000)

    def test_dropped_canvases_are_freed_without_a_frame(self):
        # Each part makes 2,400 MiB of them.
        self.make("""local function make() Kept = moth.canvas(2048, 2048) end
                     function moth.load() for _ = 1, 150 do make() end end
                     moth.update = make""",
                  {"tests/a_test.lua": "test('a', function(t) t:step(150) end)"})
        self.moth("test", "game")

    def test_sprites_in_a_frame(self):
        self.environment["MOTH_SCRIPT_SECONDS"] = "60"
        self.make("function moth.draw()\n local text = ('x'):rep(8)\n"
                  " while true do moth.gfx.text(text, 1, 1) end\nend")
        self.assert_refused("main.lua:3: more than the limit of 8388608 sprites", mebibytes=2000)

    def test_an_image_is_measured_before_it_is_decoded(self):
        self.make("moth.image 'a.png'", {"a.png": png_header(30000, 30000)})
        self.assert_refused("main.lua:1: ", "a.png", "30000x30000", "16384")

    def test_file_size(self):
        self.make("moth.read 'big'", {"big": ""})
        os.truncate(self.game / "big", (1 << 30) + 1)
        self.assert_refused("main.lua:1: ", "big: larger than the limit of 1024 MiB")

    def test_the_size_that_an_archive_claims(self):
        path = self.folder / "game.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("main.lua", "moth.read 'big'")
            archive.writestr("big", bytes(123456))
        path.write_bytes(path.read_bytes().replace(struct.pack("<I", 123456),
                                                   struct.pack("<I", 3 << 30)))
        self.assert_refused("big: larger than the limit of 1024 MiB", game="game.zip")

    def test_nesting(self):
        self.make("moth.json.decode(('['):rep(1e6), 'deep')")
        self.assert_refused("main.lua:1: ", "deep:1", "1000")
        self.make("moth.map 'a.tmx'", {"a.tmx": "<map>" + "<group>" * 100000})
        self.assert_refused("main.lua:1: ", "a.tmx", "128")

    def test_map_size(self):
        self.make("moth.map 'a.tmj'", {"a.tmj": {
            "type": "map", "orientation": "orthogonal", "width": 60000, "height": 60000,
            "tilewidth": 8, "tileheight": 8, "tilesets": [],
            "layers": [{"type": "tilelayer", "width": 60000, "height": 60000, "data": []}]}})
        self.assert_refused("main.lua:1: ", "a.tmj", "268435456")
