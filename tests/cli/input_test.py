"""Input methods, on-screen keyboards, remapped keys, and repeats in replays."""
import os
import subprocess
import unittest.mock

from desktop import DesktopCase
from support import RED, Case, is_sanitized, solid, wait_for

# Return opens a text box, and Return or a click closes it.
CHAT = """
local line, idle, pressed = nil, 0, moth.input.pressed
function moth.update()
  if line then
    line, idle = line .. moth.input.text(), idle + 1
    if moth.input.text() ~= "" then print(line) end
    if idle == 15 then print("typing") end
    if pressed "return" or pressed "mouse_left" then line, idle = nil, 0 end
  elseif pressed "return" then
    line, idle = "", 0
  else
    idle = idle + 1
    if idle == 15 then print("playing") end
    for name in ("w a s d space"):gmatch "%S+" do
      if pressed(name) then print(name) end
    end
  end
end"""


class Typing(DesktopCase):
    def test_a_game_that_reads_text_only_at_a_press_gets_it(self):
        self.make("""function moth.update()
                       if moth.input.pressed "/" or moth.input.pressed "h" then
                         print(moth.input.text())
                       end
                     end
                     function moth.draw() moth.window.title = "drawn" end""")
        for key, text in {"question": "?", "H": "H"}.items():
            running = self.open()
            wait_for(lambda: self.title() == "drawn", "the first frame")
            self.xdotool("key", key)
            running.wait_for_line(text)
            running.stop()

    def test_a_steam_deck_shows_its_keyboard_while_the_game_reads_text(self):
        # SDL asks Steam for the keyboard by opening a link.
        opener, links = self.folder / "xdg-open", self.folder / "links"
        opener.write_text(f'#!/bin/sh\necho "$1" >>"{links}"\n')
        opener.chmod(0o755)
        links.touch()
        self.environment.update(SteamDeck="1", SDL_ENABLE_STEAM_SCREEN_KEYBOARD="1",
                                PATH=f"{self.folder}:{self.environment['PATH']}")
        self.make(CHAT)
        running = self.open()
        running.wait_for_line("playing")
        self.assertEqual(links.read_text(), "")
        self.xdotool("key", "Return")
        wait_for(lambda: "steam://open/keyboard" in links.read_text(), "the keyboard")
        self.xdotool("type", "Hi, 42!\r")
        running.wait_for_line("Hi, 42!")
        wait_for(lambda: "steam://close/keyboard" in links.read_text(), "the keyboard to go")
        self.assertEqual(len(links.read_text().splitlines()), 2)

    def start_ibus(self):
        self.environment.update(
            HOME=str(self.folder), XDG_CONFIG_HOME=str(self.folder / "config"),
            XDG_CACHE_HOME=str(self.folder / "cache"), XDG_RUNTIME_DIR=str(self.folder),
            GSETTINGS_BACKEND="memory", GIO_USE_VFS="local", NO_AT_BRIDGE="1",
            XMODIFIERS="@im=ibus", LC_ALL="C.UTF-8")
        for name in ("IBUS_ADDRESS", "WAYLAND_DISPLAY"):
            self.environment.pop(name, None)
        bus = self.serve("dbus-daemon", "--session", "--print-address",
                         f"--address=unix:path={self.folder}/bus", stdout=subprocess.PIPE)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().decode().strip()
        self.serve("ibus-daemon", "--xim", "--panel=disable", "--emoji-extension=disable",
                   f"--address=unix:path={self.folder}/ibus")

        def has_hangul():
            self.tool("ibus", "engine", "hangul", check=False)
            return self.tool("ibus", "engine", check=False).strip() == b"hangul"
        wait_for(has_hangul, "IBus")

    def test_an_input_method_has_the_keys_only_while_the_game_reads_text(self):
        self.start_ibus()
        self.make(CHAT)
        running = self.open()
        running.wait_for_line("playing")
        self.xdotool("key", "Return")
        running.wait_for_line("typing")
        self.xdotool("key", "shift+space", *"gksrmf", "space")
        wait_for(lambda: "한글" in running.output(), "the composed text")
        self.click(9, 9)
        running.wait_for_line("playing", 2)
        for key in ("w", "a", "s", "d", "space"):
            self.xdotool("key", key)
            running.wait_for_line(key)


class Remapping(DesktopCase):
    # X11's numbers for the places of keys.
    ESCAPE, CAPS_LOCK, LEFT_CONTROL, W, KEYPAD_1, RIGHT_ALT = 9, 66, 37, 25, 87, 108

    def assert_names(self, layout, option, names):
        self.tool("setxkbmap", "-layout", layout, "-option", "", "-option", option)
        self.make("""function moth.update()
                       if moth.input.any_pressed() then print(moth.input.any_pressed()) end
                     end
                     function moth.draw() moth.window.title = "drawn" end""")
        running = self.open()
        wait_for(lambda: self.title() == "drawn", "the first frame")
        for count, place in enumerate(names, 1):
            self.xdotool("key", "%03d" % place)  # one digit would be that digit's key
            wait_for(lambda: len(running.output().split()) >= count, names[place])
        self.assertEqual(running.output().split(), list(names.values()))

    def test_escape_swapped_with_caps_lock(self):
        self.assert_names("us", "caps:swapescape", {self.CAPS_LOCK: "escape",
                                                    self.ESCAPE: "capslock"})

    def test_control_swapped_with_caps_lock(self):
        self.assert_names("us", "ctrl:swapcaps", {self.CAPS_LOCK: "lctrl",
                                                  self.LEFT_CONTROL: "capslock"})

    def test_other_keys_keep_their_places(self):
        self.assert_names("fr", "caps:backspace", {
            self.CAPS_LOCK: "backspace", self.ESCAPE: "escape", self.W: "w", self.KEYPAD_1: "kp1",
            self.RIGHT_ALT: "ralt", 34: "["})


@unittest.skipUnless(os.environ.get("SDL2_COMPAT") and not is_sanitized(),
                     "needs the library's path in SDL2_COMPAT, and no sanitizer")
class Sdl2Compat(DesktopCase):
    def start(self, *words):
        with unittest.mock.patch.dict(self.environment, LD_PRELOAD=os.environ["SDL2_COMPAT"]):
            return super().start(*words)

    def test_it_draws_and_takes_each_click_once_and_the_first_character(self):
        self.make("""function moth.update()
                       if moth.input.pressed "mouse_left" then print "click" end
                       if moth.input.pressed "h" then print(moth.input.text()) end
                     end""", background="#ff0000")
        running = self.open()
        self.wait_for_picture(solid(RED, 64, 48))
        self.click(9, 9)
        running.wait_for_line("click")
        self.xdotool("key", "H")
        running.wait_for_line("H")
        self.assertEqual(running.output().split(), ["click", "H"])


class Repeats(Case):
    def setUp(self):
        super().setUp()
        self.make("""local cursor = moth.spawn { x = 0, y = 0 }
                     function moth.update()
                       if moth.input.repeated "pad_down" then cursor.y = cursor.y + 1 end
                     end
                     function moth.quitting() print(("%d"):format(cursor.y)) end""")

    def replayed(self, path):
        return self.headless("--replay", path, frames=None).stdout

    def test_a_recording_holds_them(self):
        self.write({"tests/a_test.lua": """test("a", function(t)
            t:record("a.replay", function() t:hold "pad_down"; t:step(31) end) end)"""})
        self.moth("test", "game", "--update")
        self.assertEqual(self.replayed("game/a.replay"), "3\n")

    def test_a_replay_gains_none(self):
        self.write({"a.replay": "moth replay 1\nseed 0\ncalendar 946684800\nticks 0 R2\n"
                                f"down pad1_down\nticks 1 {'YM' * 30}\nend\n"})
        self.assertEqual(self.replayed("game/a.replay"), "1\n")
