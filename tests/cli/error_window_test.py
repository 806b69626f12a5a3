"""A game's error in its window, and --watch there."""
from desktop import DesktopCase
from support import BACKENDS, GREEN, RED, solid, wait_for

PAPER, MARKER, ALARM = (0x1e, 0x1b, 0x26), (0x5a, 0x24, 0x30), (0xff, 0xb4, 0xa8)
BROKEN = """local function hurt(hero)
\thero.health = hero.health - 1
end
function moth.update()
  hurt({})
end
"""
ESCAPE = ("key", "Escape")


def colors(picture):
    return {color for _, color in picture.getcolors(1 << 20)} if picture else set()


class ErrorWindow(DesktopCase):
    def wait_for_page(self, *wanted):
        def page():
            picture = self.grab()
            return picture if {PAPER, ALARM, *wanted} <= colors(picture) else None
        return wait_for(page, "the error")

    def copied(self):
        self.xdotool("key", "ctrl+c")
        reader = self.folder / "reader"
        reader.mkdir(exist_ok=True)
        (reader / "main.lua").write_text("""
            function moth.update() local text = moth.window.clipboard
              if text ~= "" then io.write(text) moth.quit() end end""")
        return self.moth(reader, "--backend", "software").stdout

    def test_it_shows_copies_and_ends(self):
        self.make(BROKEN.replace("\n", "\r\n"), width=640, height=360)
        pictures = []
        for backend in BACKENDS:
            running = self.open(backend=backend)
            pictures.append(self.wait_for_page(MARKER))
            self.assertIn("moth: main.lua:2: attempt to perform arithmetic", running.output())
            self.xdotool(*(ESCAPE if backend == "software" else ("key", "alt+F4")))
            self.assertEqual(running.finish(1).count("attempt"), 1)
        self.assert_same_picture(*pictures)
        running = self.open()
        self.wait_for_page(MARKER)
        self.assertEqual(self.copied().splitlines()[1:], [
            "", "    1 | local function hurt(hero)", ">   2 | \thero.health = hero.health - 1",
            "    3 | end", "    4 | function moth.update()",
            "", "  at main.lua:2 in hurt", "  at main.lua:5"])

    def test_a_bad_field_shows_where_its_object_was_spawned(self):
        self.make("local hero = moth.spawn {}\nfunction moth.update() hero.x = 'far' end",
                  width=640, height=360)
        self.open()
        self.wait_for_page(MARKER)
        self.assertIn(">   1 | local hero = moth.spawn {}", self.copied().splitlines())

    def test_any_bytes_in_a_tiny_window(self):
        self.make('error("\\255\\1\\0é " .. ("long "):rep(7000))', width=8, height=8)
        running = self.open()
        wait_for(lambda: self.wait_for_page().width >= 480, "a larger window")
        self.assertNotIn(MARKER, colors(self.grab()))
        self.xdotool("key", "--repeat", 4, "Page_Down")
        self.wait_for_page(MARKER)
        self.xdotool("windowsize", self.window, 40, 60)
        wait_for(lambda: self.wait_for_page().width == 40, "a smaller window")
        self.assertRegex(self.copied(),
                         "(?s)^main.lua:1: \ufffd\1\\\\0é long.*\n  at main.lua:1\n$")
        self.assertIsNone(running.poll())

    def test_without_memory_time_or_settings(self):
        self.environment["MOTH_SCRIPT_MEMORY"] = "16"
        for main, width, part in [
                ("local t = {} for i = 1, 1e9 do t[i] = {} end", 640, "limit of 16 MiB"),
                ("function moth.draw() while true do end end", 640, "endless loop"),
                ("", "wide", "game.json")]:
            with self.subTest(part):
                self.environment["MOTH_SCRIPT_SECONDS"] = "0.2" if part == "endless loop" else "60"
                self.make(main, width=width, height=360)
                running = self.start("game", "--backend", "software")
                self.window = "root"  # after a halt the error has a new window
                self.wait_for_page()
                wait_for(lambda: self.xdotool("getwindowfocus", "getwindowpid", check=False)
                         == str(running.pid), "the keyboard")
                self.xdotool(*ESCAPE)
                self.assertEqual(running.finish(1).count(part), 1)

    def test_a_damaged_pack(self):
        self.make("")
        self.moth("pack", "game", "-o", "a:1.moth")
        with open(self.folder / "a:1.moth", "r+b") as packed:
            packed.truncate(99)
        running = self.open(game="a:1.moth")
        self.wait_for_page()
        self.xdotool(*ESCAPE)
        self.assertEqual(running.finish(1).count("damaged"), 1)

    def test_unattended_runs_end_at_once(self):
        self.make("function moth.update() end")
        self.headless("--record", "run.replay")
        self.make(BROKEN)
        for words in ("--frames", 5), ("--replay", "run.replay"):
            said = self.moth("game", "--backend", "software", *words, status=1).stderr
            self.assertIn("main.lua:2", said)

    def test_watching(self):
        main = """moth.spawn {image = "a.png", origin_x = 0, origin_y = 0, width = 64, height = 48}
                  function moth.load() print("load") end
                  function moth.quitting() print("quitting") end
                  function moth.update() if moth.input.down("f5") then print("seen") end end"""
        for backend in BACKENDS:
            with self.subTest(backend):
                self.make(main, {"a.png": solid(RED)})
                running = self.open("--watch", backend=backend)
                self.wait_for_picture(solid(RED, 64, 48))
                self.write({"main.lua": main + " end"})
                self.wait_for_page(MARKER)
                self.write({"main.lua": main, "a.png": solid(GREEN, 5, 3)})
                self.wait_for_picture(solid(GREEN, 64, 48))
                self.xdotool("key", "F5")
                running.wait_for_line("load", 2)
                self.assertEqual(running.output().splitlines().count("quitting"), 1)
                self.wait_for_picture(solid(GREEN, 64, 48))
                self.assertNotIn("seen", self.close(running))

    def test_an_endless_loop_under_watch_on_vulkan(self):
        self.environment["MOTH_SCRIPT_SECONDS"] = "0.3"
        self.make("function moth.update() while true do end end", width=640, height=360)
        running = self.start("game", "--watch", "--backend", "vulkan")
        running.wait_for_line("moth: waiting for a change")
        self.window = "root"
        self.wait_for_page(MARKER)
        self.write({"main.lua": "print('mended') moth.quit(7)"})
        self.assertIn("mended", running.finish(7))
