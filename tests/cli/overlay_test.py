"""The overlay in a real window: what it shows, which keys it takes, and its pause."""
import re
import time

from PIL import Image, ImageChops

from desktop import DesktopCase
from support import BLUE, GREEN, RED, ROOT, solid, wait_for

BRIGHT, DIM, ACCENT = (0xf4, 0xf1, 0xff), (0xb0, 0xad, 0xc8), (0xff, 0xc8, 0x57)
BODY, ONE_WAY, SENSOR = (0x62, 0xff, 0x7a), (0xff, 0x8a, 0x3d), (0xff, 0x6b, 0xf0)
SIZE = {"width": 640, "height": 400}

# The title tells the newest tick, what it found held, and how many presses of A there have been.
REPORTER = """
local ticks, presses = 0, 0
function moth.update()
  ticks = ticks + 1
  if moth.input.pressed "a" then presses = presses + 1 end
  if moth.input.pressed "z" then print "z" end
  for _, name in ipairs(WATCHED or {}) do
    if moth.input.pressed(name) then print(name) end
  end
  moth.window.title = ("%d %s %d"):format(ticks, moth.input.down "d" and "held" or "free", presses)
end
"""


def read_font():
    """The rows of each character of assets/font.txt."""
    lines = (ROOT / "assets/font.txt").read_text(encoding="utf-8").splitlines()
    return {" " if name == "U+0020" else name: [row.split()[i] for row in lines[at + 1:at + 13]]
            for at, line in enumerate(lines) if line.startswith(":")
            for i, name in enumerate(line.split()[1:])}


FONT = read_font()


def shows(picture, text, ink):
    """Whether exactly the pixels of the text, at the font's own size, have that colour."""
    difference = ImageChops.difference(picture, solid(ink, *picture.size))
    red, green, blue = difference.split()
    marks = ImageChops.lighter(red, ImageChops.lighter(green, blue)).point(
        lambda value: ord(".") if value else ord("#")).tobytes().decode()
    rows = [".".join(FONT[character][y] for character in text) for y in range(12)]
    return any(all(marks.startswith(row, found.start() + (y - 6) * picture.width)
                   for y, row in enumerate(rows))
               for found in re.finditer(f"(?={re.escape(rows[6])})", marks))


class OverlayCase(DesktopCase):
    backend = "software"

    def open(self, *words, **options):
        return super().open(*words, backend=self.backend, **options)

    def keys(self, *keys):
        self.xdotool("key", *keys)

    def wait_for_text(self, text, ink):
        """Gives the picture that has it."""
        def found():
            picture = self.grab()
            return picture and shows(picture, text, ink) and picture
        return wait_for(found, repr(text))


class EachBackend:
    def test_the_game_shows_unchanged_under_fine_text(self):
        main = """
        moth.spawn { image = "a.png", x = moth.width * 0.8, y = moth.height * 0.7, rotation = 1 }
        moth.spawn { image = "a.png", x = moth.width * 0.8, y = moth.height * 0.7,
                     blend = "multiply" }"""
        for config in [SIZE, {"width": 80, "height": 50, "pixel_art": True}]:
            self.make(main, {"a.png": solid(RED, 19, 13)}, background="#4080c0", **config)
            plain = self.screenshot().resize((640, 400), Image.NEAREST)
            expected = solid((0, 0, 0), 640, 440)
            expected.paste(plain, (0, 20))
            running = self.open()
            self.xdotool("windowsize", self.window, 640, 440)
            self.keys("F3")
            picture = wait_for(lambda: (shown := self.wait_for_text("Frames", BRIGHT)).size
                               == expected.size and shown, "the new size")
            beside = (330, 0, 640, 440)
            self.assert_same_picture(picture.crop(beside), expected.crop(beside))
            self.keys("F3")
            self.wait_for_picture(expected)
            self.close(running)

    def test_batches_the_atlas_and_files_without_the_overlay(self):
        self.make("""
        for i, path in ipairs { "a.png", "wide.png", "a.png", "a.png" } do
          moth.spawn { image = path, x = 500, y = 350, blend = i == 4 and "multiply" or "alpha" }
        end
        Unwritten = moth.canvas(2100, 8)""", {"a.png": solid(GREEN), "wide.png": solid(BLUE, 2100)},
                  **SIZE)
        expected = self.screenshot("--stats", "stats.json", backend=self.backend)
        counts = {key: self.stats()[key] for key in ("sprites", "draw_calls", "atlas_pages")}
        running = self.open("--stats", "stats.json", "--screenshot", "shot.png")
        self.keys("F3", "F1")
        picture = self.wait_for_text("1 sprite of wide.png, 2100 × 8", BRIGHT)
        for reason in ["too large for an atlas page", "the blend changes",
                       "follows a large image; overlap keeps it from 1"]:
            self.assertTrue(shows(picture, reason, DIM), reason)
        self.keys("F8")
        wait_for(lambda: self.grab().getpixel((496, 346)) == ACCENT, "the mark of the first batch")

        self.keys("F1")
        for page, color in enumerate([GREEN, BLUE, None], 1):
            above_game = self.wait_for_text(f"{page} of 3", BRIGHT).crop((0, 0, 640, 340))
            self.assertEqual({GREEN, BLUE} & set(above_game.getdata()), {color} - {None})
            self.keys("F8")
        self.close(running)
        self.assertEqual({key: self.stats()[key] for key in counts}, counts)
        with Image.open(self.folder / "shot.png") as shot:
            self.assert_same_picture(shot.convert("RGB"), expected)


class Software(EachBackend, OverlayCase):
    pass


class Vulkan(EachBackend, OverlayCase):
    backend = "vulkan"


class Outlines(OverlayCase):
    def test_they_lie_where_things_are(self):
        self.make("""
        moth.camera.x, moth.camera.y, moth.camera.zoom = 1160, 100, 2 -- (1000, 0) is at the corner
        moth.layer(1, { screen = true })
        local parent = moth.spawn { x = 1200, y = 20 }
        moth.spawn { parent = parent, image = "dot.png", x = 10, width = 20, height = 10 }
        moth.spawn { layer = 1, image = "dot.png", x = 560, y = 40, width = 20, height = 10 }
        moth.spawn { visible = false, image = "dot.png", x = 1280, y = 50, width = 20 }
        moth.spawn { x = 1200, y = 100, body = moth.body { width = 20 } }
        moth.spawn { x = 1240, y = 100, body = moth.body { radius = 10, sensor = true } }
        moth.spawn { x = 1280, y = 100, body = moth.body { width = 20, one_way = true } }
        local map = moth.map { columns = 2, rows = 1, tile_width = 16, layers = { "ground" },
                               tilesets = { "tile.png" } }
        map:layer("ground"):fill(1, 0, 1, 1, 1)
        moth.spawn { map = map, x = 1200, y = 150, visible = false,
                     body = moth.body { tiles = { ["*"] = "slope_up" } } }
        """, {"dot.png": solid((0, 0, 0)), "tile.png": solid(RED, 16, 16)}, **SIZE)

        def assert_lit(picture, area, expected):
            found = picture.crop(area).getbbox()
            self.assertIsNotNone(found, area)
            for edge, offset, wanted in zip(found, area[:2] * 2, expected):
                self.assertAlmostEqual(edge + offset, wanted, delta=1, msg=area)

        self.open()
        self.keys("F3", "F2", "F4")
        picture = self.wait_for_text("sensor", DIM)
        assert_lit(picture, (390, 0, 500, 80), (399, 30, 440, 50))  # and the parent's origin
        assert_lit(picture, (500, 0, 640, 150), (550, 35, 570, 45))
        for x, ink in [(400, BODY), (480, SENSOR), (560, ONE_WAY)]:
            area = (x - 40, 160, x + 40, 240)
            assert_lit(picture, area, (x - 20, 180, x + 20, 220))
            self.assertIn(ink, picture.crop(area).getdata())
        self.assertIsNone(picture.crop((458, 178, 464, 184)).getbbox())  # the sensor is round
        assert_lit(picture, (380, 280, 640, 400), (432, 300, 464, 332))
        self.assertIsNone(picture.crop((430, 298, 444, 312)).getbbox())  # above the slope

    def test_a_crowd_is_cut_short_and_says_so(self):
        self.make('for i = 1, 6000 do moth.spawn { x = 500, y = i % 400 } end', **SIZE)
        self.open()
        self.keys("F3", "F2")
        picture = self.wait_for_text("Too many to outline: only 5000 are shown", ACCENT)
        self.assertTrue(shows(picture, "6000", BRIGHT))


class Keys(OverlayCase):
    def state(self):
        ticks, held, presses = wait_for(lambda: len(words := self.title().split()) == 3 and words,
                                        "a tick")
        return int(ticks), held, int(presses)

    def pause(self):
        self.keys("F6")
        self.wait_for_text("resume", BRIGHT)
        return self.state()[0]

    def step(self, expected):
        self.keys("F7")
        wait_for(lambda: self.state()[0] >= expected[0], "the step")
        self.assertEqual(self.state(), expected)

    def test_pausing_and_stepping(self):
        self.make(REPORTER, **SIZE)
        running = self.open("--record", "a.replay")
        self.xdotool("keydown", "d")
        wait_for(lambda: self.state()[1] == "held", "the key")
        self.keys("F3")
        tick = self.pause()
        self.keys("a", "a")
        self.xdotool("keyup", "d")
        self.step((tick + 1, "free", 0))
        self.xdotool("keydown", "a", "keydown", "d")
        self.step((tick + 2, "held", 1))
        self.wait_for_text(f"PAUSED at tick {tick + 2}", ACCENT)
        self.xdotool("keyup", "a", "keyup", "d")
        self.keys("F3")
        wait_for(lambda: self.state()[0] > tick + 5, "the game to go on")
        self.assertEqual(self.state()[1:], ("free", 1))
        self.close(running)
        self.assertNotRegex((self.folder / "a.replay").read_text(), r"(down|up) f[3-8]")
        self.headless("--replay", "a.replay", frames=None)

    def test_a_pause_outlasts_a_broken_edit_and_a_restart(self):
        self.make(REPORTER, **SIZE)
        running = self.open("--watch")
        self.state()
        self.keys("F3")
        tick = self.pause()
        self.write({"main.lua": REPORTER + "("})
        running.wait_for_line("moth: waiting for a change")
        self.write({"main.lua": REPORTER})
        running.wait_for_line("moth: reloaded main.lua")
        self.step((tick + 1, "free", 0))
        self.keys("F5")
        self.wait_for_text("PAUSED at tick 0", ACCENT)
        self.step((1, "free", 0))
        self.close(running)

    def test_a_pause_is_not_made_up_for(self):
        self.make(REPORTER + """
        local drawn, same = 0, 0
        function moth.draw()
          if ticks ~= drawn and same >= 10 then print("resumed by", ticks - drawn) end
          drawn, same = ticks, ticks == drawn and same + 1 or 0
          if same == 10 then print "still" end
        end""", **SIZE)
        running = self.open()
        self.keys("F3", "F6")
        running.wait_for_line("still")
        time.sleep(0.1)
        self.keys("F6")
        running.wait_for_line("resumed by\t1")

    def test_the_game_keeps_the_keys_that_it_uses(self):
        self.make('WATCHED = { "f3", "quicksave" }' + REPORTER, input={"quicksave": "f6"}, **SIZE)
        running = self.open()
        self.state()
        self.keys("F3")
        running.wait_for_line("f3")
        self.keys("shift+F3")
        picture = self.wait_for_text("Shift+F6", ACCENT)
        self.assertFalse(shows(picture, "Shift+F7", ACCENT))
        self.keys("F6")
        running.wait_for_line("quicksave")
        self.keys("shift+F6")
        self.wait_for_text("resume", BRIGHT)
        self.keys("F7")
        self.assertEqual(self.close(running).splitlines(), [
            "moth: Shift+F3 shows the overlay while the game uses F3", "f3", "quicksave"])

    def test_a_key_comes_back_when_the_game_stops_asking_for_it(self):
        self.make("""moth.input.pressed "f3"
                     moth.after(0.2, function() print("later") end)""", **SIZE)
        self.open().wait_for_line("later")
        self.keys("F3")
        self.assertFalse(shows(self.wait_for_text("F6", ACCENT), "Shift+F3", ACCENT))

    def test_a_packed_game_has_no_overlay(self):
        self.make(REPORTER, background="#0000ff", **SIZE)
        self.moth("pack", "game", "-o", "game.zip")
        running = self.open(game="game.zip")
        self.keys("F3", "shift+F3", "F3", "F6", "z")
        running.wait_for_line("z")
        tick = self.state()[0]
        wait_for(lambda: self.state()[0] > tick + 5, "more ticks")
        self.assertEqual(self.grab(), solid(BLUE, 640, 400))
