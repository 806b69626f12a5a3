"""Games on Weston, which fills the screen of an X server so that it can be seen and typed at."""
from desktop import SCREEN, DesktopCase
from support import BLUE, RED, wait_for

GAME = """
local typed = ""
function moth.update()
  typed = typed .. moth.input.text()
  if moth.input.pressed "return" then print(typed) end
  if moth.input.pressed "mouse_left" then print(("%.0f %.0f"):format(moth.input.mouse())) end
end
function moth.draw() moth.gfx.rect(35, 15, 35, 30, { color = 0xff0000 }) end"""


class Wayland(DesktopCase):
    def setUp(self):
        super().setUp()
        self.environment["XDG_RUNTIME_DIR"] = str(self.folder)
        self.environment.pop("WAYLAND_DISPLAY", None)
        # With two pixels to a point, as on most laptops.
        self.serve("weston", "--backend=x11-backend.so", "--use-pixman", "--no-config",
                   "--shell=kiosk-shell.so", "--socket=wayland", "--scale=2",
                   f"--width={SCREEN[0] // 5}", f"--height={SCREEN[1] // 5}")
        wait_for((self.folder / "wayland").exists, "Weston")
        wait_for(lambda: "Weston" in self.xdotool("getwindowfocus", "getwindowname", check=False),
                 "Weston's window")
        self.window = self.xdotool("getwindowfocus")
        self.environment.update(WAYLAND_DISPLAY="wayland", SDL_VIDEODRIVER="wayland")
        self.make(GAME, width=70, height=45, background="#0000ff")

    def play(self, backend):
        running = self.start("game", "--backend", backend)

        def is_shown():
            self.assertIsNone(running.poll(), running.output())
            picture = self.grab()
            return picture and [picture.getpixel(place) for place in (
                (279, 120), (280, 119), (280, 120), (559, 359))] == [BLUE, BLUE, RED, RED]
        wait_for(is_shown, "the picture")
        self.xdotool("mousemove", "--window", self.window, 0, 0)  # Weston counts moves from there
        self.click(400, 240)
        running.wait_for_line("50 30")
        self.xdotool("type", "Hi!\r")
        running.wait_for_line("Hi!")

    def test_software(self):
        self.play("software")

    def test_vulkan(self):
        self.play("vulkan")
