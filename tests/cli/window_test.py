"""Games in a real window, with real key and mouse events."""
import os
import time
import unittest

from PIL import Image

from desktop import SCREEN, DesktopCase
from support import BACKENDS, BLACK, BLUE, DEJAVU, GREEN, RED, ROOT, process_fields, solid, wait_for

REPORTER = """
function moth.load() print("ready") end
function moth.update()
  if moth.input.pressed("mouse_left") then print(("click %g %g"):format(moth.input.mouse())) end
end
function moth.focus(focused) print("focus", focused) end
function moth.quitting() print("bye") end
"""


def letterboxed(picture, size):
    window = solid(BLACK, *size)
    window.paste(picture, ((size[0] - picture.width) // 2, (size[1] - picture.height) // 2))
    return window


def processor_share(pid):
    def used_seconds():
        return sum(map(int, process_fields(pid)[11:13])) / os.sysconf("SC_CLK_TCK")
    start, before = time.monotonic(), used_seconds()
    time.sleep(0.7)
    return (used_seconds() - before) / (time.monotonic() - start)


class EachBackend:
    def open(self, *words, **options):
        return super().open(*words, backend=self.backend, **options)

    def test_swarm(self):
        def middle_is_lit():  # by the lantern, which starts there
            return self.grab().getpixel((640, 360))[1] > 200

        running = self.open("--stats", "stats.json", game=ROOT / "examples/swarm")
        wait_for(lambda: " 600 moths" in self.title(), "the first moths")
        self.click(200, 150)
        wait_for(lambda: " 3100 moths" in self.title(), "more moths")
        self.xdotool("key", "c")
        wait_for(lambda: " 0 moths" in self.title(), "no moths")
        wait_for(middle_is_lit, "the lantern")
        self.xdotool("keydown", "Right")
        wait_for(lambda: not middle_is_lit(), "the lantern to move")
        self.xdotool("keyup", "Right", "key", "Escape")
        running.finish()
        self.assertEqual(self.stats()["backend"], self.backend)

    @unittest.skipUnless(DEJAVU.exists(), f"{DEJAVU} is absent")
    def test_text_is_drawn_at_the_windows_resolution(self):
        main = 'moth.spawn { text = "Sharp", font = moth.font("d.ttf", 16), scale = %d }'
        self.make(main % 3, {"d.ttf": DEJAVU.read_bytes()}, width=600, height=300)
        expected = self.screenshot()
        self.make(main % 1, width=200, height=100)
        self.open()
        self.xdotool("windowsize", self.window, 600, 300)
        self.wait_for_picture(expected)

    def test_letterboxing_and_the_mouse(self):
        self.make(REPORTER, width=200, height=100, background="#0000ff")
        running = self.open()
        self.wait_for_picture(solid(BLUE, 200, 100))
        for size, shown, point in [((400, 400), (400, 200), (100, 150)),
                                   ((500, 150), (300, 150), (175, 75))]:
            self.xdotool("windowsize", self.window, *size)
            self.wait_for_picture(letterboxed(solid(BLUE, *shown), size))
            self.click(*point)
        running.wait_for_line("click 50 25")
        running.wait_for_line("click 50 50")
        self.assertTrue(self.close(running).endswith("bye\n"))

    def test_pixel_art_scales_by_whole_numbers(self):
        checks = Image.new("RGB", (64, 48))
        checks.putdata([(RED, GREEN)[(x + y) % 2] for y in range(48) for x in range(64)])
        self.make("moth.spawn { image = 'checks.png', x = 32, y = 24 }", {"checks.png": checks},
                  pixel_art=True)
        running = self.open()
        self.xdotool("windowsize", self.window, 250, 190)
        self.wait_for_picture(letterboxed(checks.resize((192, 144), Image.NEAREST), (250, 190)))
        self.close(running)

    def test_fullscreen(self):
        self.make("", width=200, height=100, background="#0000ff")
        running = self.open()
        self.xdotool("key", "F11")
        self.wait_for_picture(letterboxed(solid(BLUE, SCREEN[0], SCREEN[0] // 2), SCREEN))
        self.xdotool("key", "alt+Return")
        self.wait_for_picture(solid(BLUE, 200, 100))
        self.close(running)

    def test_it_sleeps_while_minimised_and_comes_back(self):
        self.make(REPORTER, width=200, height=100, background="#0000ff")
        running = self.open()
        self.wait_for_picture(solid(BLUE, 200, 100))
        self.xdotool("windowminimize", "--sync", self.window)
        running.wait_for_line("focus\tfalse")
        self.assertLess(processor_share(running.pid), 0.3)
        self.xdotool("windowactivate", "--sync", self.window)
        self.wait_for_picture(solid(BLUE, 200, 100))
        self.close(running)

    def test_frames_wait_for_their_time(self):
        self.make("")
        for words, rate in ([], 60), (["--fps", 20], 20):
            self.moth("game", "--backend", self.backend, "--frames", 12, "--stats", "stats.json",
                      *words)
            self.assertGreater(self.stats()["ms"]["frame"], 0.7 * 1000 / rate)


class Software(EachBackend, DesktopCase):
    backend = BACKENDS[0]

    def test_it_sleeps_between_frames(self):
        self.make(REPORTER)
        running = self.open()
        running.wait_for_line("ready")
        self.assertLess(processor_share(running.pid), 0.3)

    def test_text_and_wheel(self):
        self.make("""local typed = ""
                     function moth.update()
                       typed = typed .. moth.input.text()
                       if moth.input.pressed("return") then print(typed) end
                       if select(2, moth.input.wheel()) > 0 then print("away") end
                     end
                     function moth.draw() moth.window.title = "drawn" end""")
        running = self.open()
        wait_for(lambda: self.title() == "drawn", "the first frame")
        self.xdotool("type", "Hello, 42!\r")
        running.wait_for_line("Hello, 42!")
        self.xdotool("mousemove", "--window", self.window, 9, 9, "click", 4)
        running.wait_for_line("away")

    def test_slow_ticks_and_a_stall_leave_frames_and_quitting_alive(self):
        self.make("""local ticks, most = 0, 0
                     local busy = 1.0
                     function moth.update()
                       local start = os.clock()
                       while os.clock() - start < busy do end
                       ticks, busy = ticks + 1, 0.03
                     end
                     function moth.draw() most, ticks = math.max(most, ticks), 0; print("frame") end
                     function moth.quitting() print(most) end""")
        running = self.open()
        running.wait_for_line("frame", 6)
        self.assertLessEqual(int(self.close(running).split()[-1]), 3)


class Vulkan(EachBackend, DesktopCase):
    backend = BACKENDS[1]
