"""A Vulkan that fails, by way of faulty_vulkan.c. LONG_TESTS=1 tries each call, not a sample."""
import os
import random
import re

from PIL import Image

from desktop import SCREEN, DesktopCase
from support import GREEN, RED, load_picture, solid, wait_for

OUT_OF_MEMORY, DEVICE_LOST, SURFACE_LOST = -2, -4, -1000000000
FOR_EVER = 1000
AGAIN, SOFTWARE = "starting Vulkan again", "carrying on with the software backend"

# What it shows is made once, and differs with each frame that has been drawn.
PAINTER = """
local trail, frames = moth.canvas(16, 2), 0
moth.spawn { image = "wide.png", x = 0, y = 4 }
moth.spawn { image = "red.png", x = 12, y = 20 }
moth.spawn { text = "Hi", x = 30, y = 16 }
function moth.draw()
  frames = frames + 1
  trail:set_pixel(frames, 0, 0xffff00)
  moth.gfx.sprite(trail, 8, 41)
  trail:set_pixel(frames, 1, 0x00ffff)
  moth.gfx.sprite(trail, 40, 41)
end
function moth.quitting()
  assert(moth.save.write("frames", frames))
  print("saved", frames, moth.stats().backend)
end
"""


class Faults(DesktopCase):
    def setUp(self):
        super().setUp()
        self.environment["SDL_VULKAN_LIBRARY"] = os.environ["FAULTY_VULKAN"]
        self.make(PAINTER, {"red.png": solid(RED), "wide.png": solid(GREEN, 2100, 8)},
                  id="painter", background="#0000ff")

    def inject(self, **settings):
        self.environment = {name: value for name, value in self.environment.items()
                            if not name.startswith("FAULT_")}
        self.environment.update({f"FAULT_{name.upper()}": str(value)
                                 for name, value in settings.items()})

    def paint(self, *words, **options):
        return self.moth("game", "--frames", 4, "--screenshot", "shot.png", *words, **options)

    def expect(self, *mode):
        self.paint("--backend", "software", *mode)
        self.expected = load_picture(self.folder / "shot.png")

    def assert_survives(self, *words):
        (self.folder / "shot.png").unlink(missing_ok=True)
        done = self.paint(*words)
        self.assert_same_picture(load_picture(self.folder / "shot.png"), self.expected)
        self.assertNotIn("validation", done.stderr)
        return done.stdout.split()[-1], done.stderr

    def test_vulkan_is_rebuilt(self):
        self.expect("--headless")
        self.inject(call="vkQueueSubmit", at=3, result=DEVICE_LOST, lives=1)
        backend, said = self.assert_survives("--headless", "--backend", "vulkan")
        self.assertEqual(backend, "vulkan")
        self.assertRegex(said, rf"\A.*the device was lost.*{AGAIN}\n\Z")

    def test_a_lost_surface_is_made_again(self):
        self.expect()
        self.inject(call="vkQueuePresentKHR", at=2, result=SURFACE_LOST, lives=1)
        backend, said = self.assert_survives()
        self.assertEqual(backend, "vulkan")
        self.assertRegex(said, rf"\A.*surface was lost.*{AGAIN}\n\Z")

    def test_software_takes_over_as_the_screenshot_is_read(self):
        self.expect("--headless")
        self.inject(call="vkQueueSubmit", at=6, result=OUT_OF_MEMORY, lives=2)
        backend, said = self.assert_survives("--headless")
        self.assertEqual(backend, "software")
        self.assertRegex(said, rf"\A.*{AGAIN}\n.*{SOFTWARE}: .*out of graphics memory.*\n\Z")

    def test_a_game_that_must_use_vulkan_saves_and_ends(self):
        for mode in ["--headless"], []:
            self.inject(call="vkQueueSubmit", at=3, result=DEVICE_LOST, lives=FOR_EVER)
            done = self.paint("--backend", "vulkan", "--record", "a.replay", *mode, status=1)
            self.assertEqual(done.stdout, "saved\t3\tvulkan\n")
            self.assertRegex(done.stderr, "failed twice .try --backend software.*device was lost")
            self.assertTrue((self.folder / "a.replay").read_text().endswith("\nend\n"))

    def test_a_validation_failure_is_not_recovered_from(self):
        self.inject(call="vkResetCommandPool", at=3, result=0)  # skipped, as if Moth forgot it
        said = self.paint("--headless", status=1).stderr
        self.assertIn("validation failed", said)
        self.assertNotRegex(said, f"{AGAIN}|{SOFTWARE}")

    def try_calls(self, *mode):
        self.expect(*mode)
        self.inject(log="calls.log")
        self.assertEqual(self.assert_survives(*mode), ("vulkan", ""))
        calls = list(enumerate((self.folder / "calls.log").read_text().split(), 1))
        if not os.environ.get("LONG_TESTS"):
            calls = random.Random(1).sample(calls, 3)
        for at, name in calls:
            result = (SURFACE_LOST if name.endswith("KHR") else
                      OUT_OF_MEMORY if re.search("Allocate|Create|Memory", name) else DEVICE_LOST)
            for lives in 0, FOR_EVER:
                with self.subTest(call=name, at=at, lives=lives):
                    self.inject(at=at, result=result, lives=lives)
                    backend, said = self.assert_survives(*mode)
                    self.assertEqual(backend == "software", "the software backend" in said)
                    if lives == 0:
                        self.assertNotIn(SOFTWARE, said)

    def test_any_call_may_fail_headless(self):
        self.try_calls("--headless")

    def test_any_call_may_fail_in_a_window(self):
        self.try_calls()

    def open_doomed(self):
        self.make("""moth.window.title = "Doomed"
                     moth.spawn { image = "red.png", x = 100, y = 50, width = 200, height = 100 }
                  """, width=200, height=100, background="#0000ff")
        self.inject(after="doom", at=1, result=DEVICE_LOST, lives=FOR_EVER)
        running = self.open(backend="auto")
        self.wait_for_picture(solid(RED, 200, 100))
        return running

    def fall_back(self, running):
        old = self.window
        (self.folder / "doom").touch()
        wait_for(lambda: SOFTWARE in running.output() or running.poll(), "the software backend")
        self.assertIsNone(running.poll(), running.output())

        def new_window():
            found = self.xdotool("getactivewindow", check=False)
            return found != old and found
        self.window = wait_for(new_window, "the new window")

    def place(self):
        return self.xdotool("getwindowgeometry", self.window).splitlines()[1:]

    def test_the_new_window_is_like_the_old(self):
        running = self.open_doomed()
        self.xdotool("windowmove", self.window, 70, 90, "windowsize", self.window, 400, 200)
        self.wait_for_picture(solid(RED, 400, 200))
        place = self.place()
        self.fall_back(running)
        self.wait_for_picture(solid(RED, 400, 200))
        self.assertEqual((self.place(), self.title()), (place, "Doomed"))
        self.close(running)

    def test_the_new_window_is_fullscreen_and_knows_the_way_back(self):
        running = self.open_doomed()
        whole = Image.new("RGB", SCREEN)
        whole.paste(solid(RED, 1400, 700), (0, 100))
        place = self.place()
        self.xdotool("key", "F11")
        self.wait_for_picture(whole)
        self.fall_back(running)
        self.wait_for_picture(whole)
        self.xdotool("key", "F11")
        self.wait_for_picture(solid(RED, 200, 100))
        wait_for(lambda: self.place() == place, "the window's old place")
        self.close(running)
