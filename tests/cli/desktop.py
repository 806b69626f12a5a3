"""An X server with a window manager, for tests that use a window as a player would."""
import io
import os
import subprocess

from support import PATIENCE_SECONDS, Case, load_picture, wait_for

SCREEN = (1400, 900)


class DesktopCase(Case):
    """The server is the class's own, so no other test can take the keyboard or cover a window."""

    @classmethod
    def launch(cls, command, **options):
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        cls.addClassCleanup(process.communicate)
        cls.addClassCleanup(process.terminate)
        return process

    @classmethod
    def setUpClass(cls):
        server = cls.launch(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                             "-screen", "0", "%dx%dx24" % SCREEN], stdout=subprocess.PIPE)
        cls.display = ":" + server.stdout.readline().decode().strip()
        manager = cls.launch(["openbox", "--sm-disable", "--startup", "echo ready"],
                             stdout=subprocess.PIPE, env=dict(os.environ, DISPLAY=cls.display))
        assert b"ready\n" in iter(manager.stdout.readline, b""), "openbox did not start"

    def setUp(self):
        super().setUp()
        self.environment.update(DISPLAY=self.display, SDL_VIDEODRIVER="x11")

    def serve(self, *words, stdout=subprocess.DEVNULL):
        """Runs a server until the end of the test."""
        server = subprocess.Popen(words, env=self.environment, stdout=stdout,
                                  stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return server

    def tool(self, *words, check=True):
        return subprocess.run(list(map(str, words)), env=self.environment, capture_output=True,
                              check=check, timeout=PATIENCE_SECONDS).stdout

    def xdotool(self, *words, check=True):
        return self.tool("xdotool", *words, check=check).decode().strip()

    def open(self, *words, game="game", backend="software"):
        """Starts a game, and waits until its window has the keyboard."""
        self.xdotool("mousemove", 0, 0)
        running = self.start(game, "--backend", backend, *words)

        def focused_window():
            self.assertIsNone(running.poll(), running.output())
            found = self.xdotool("getwindowfocus", "getwindowpid", check=False)
            return found == str(running.pid) and self.xdotool("getwindowfocus")
        self.window = wait_for(focused_window, "the window")
        return running

    def close(self, running):
        self.tool("wmctrl", "-i", "-c", self.window)
        return running.finish()

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def click(self, x, y):
        self.xdotool("mousemove", "--window", self.window, x, y, "click", 1)

    def grab(self):
        """What the window shows, or None while it is not on the screen."""
        ppm = self.tool("import", "-silent", "-window", self.window, "-depth", 8, "ppm:-",
                        check=False)
        return load_picture(io.BytesIO(ppm)) if ppm else None

    def wait_for_picture(self, expected):
        wait_for(lambda: self.grab() == expected, "the window to show the expected picture")
