"""Makes games in temporary folders, and runs the executable that MOTH names on them."""
import io
import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from PIL import Image, ImageChops

MOTH = Path(os.environ["MOTH"]).resolve()
ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/cli/fixtures"
CORPUS = ROOT.parent / "shared/corpus"
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
BACKENDS = ("software", "vulkan")
PATIENCE_SECONDS = 60
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)

needs_corpus = unittest.skipUnless(CORPUS.is_dir(), f"{CORPUS} is absent")


def is_sanitized():
    program = MOTH.read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


def is_luajit():
    return b"LuaJIT" in subprocess.run([MOTH, "info"], capture_output=True).stdout


def fill_disk(room):
    """For `preexec_fn`: no file may grow past so many bytes."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def solid(color, width=8, height=8):
    return Image.new("RGB", (width, height), color)


def load_picture(path):
    with Image.open(path) as picture:
        return picture.convert("RGB")


def file_bytes(contents):
    """Text, a picture, a dictionary for JSON, or bytes."""
    if isinstance(contents, Image.Image):
        png = io.BytesIO()
        contents.save(png, "PNG", compress_level=1)
        return png.getvalue()
    if isinstance(contents, dict):
        contents = json.dumps(contents)
    return contents.encode() if isinstance(contents, str) else contents


def zipped(files, method):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, contents in files.items():
            writer.writestr(name, file_bytes(contents))
    return archive.getvalue()


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)
    return value


def process_fields(pid):
    """Those of /proc/PID/stat from the state on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


class Running(subprocess.Popen):
    """A Moth whose output can be read as it runs."""

    def __init__(self, command, log, **options):
        self.log = log
        with open(log, "wb") as output:
            super().__init__(command, stdout=output, stderr=output, **options)

    def output(self):
        return self.log.read_text(errors="replace")

    def wait_for_line(self, line, count=1):
        def printed():
            ended = self.poll() is not None
            found = self.output().splitlines().count(line) >= count
            assert found or not ended, f"it ended without printing {line!r}:\n{self.output()}"
            return found
        wait_for(printed, repr(line))

    def finish(self, status=0):
        assert self.wait(PATIENCE_SECONDS) == status, f"status {self.returncode}:\n{self.output()}"
        return self.output()

    def stop(self):
        self.kill()
        self.wait()


class Case(unittest.TestCase):
    """Each test has a folder of its own, which holds the game, the saves and all output."""

    maxDiff = None

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.game = self.folder / "game"
        self.environment = dict(
            os.environ, XDG_DATA_HOME=str(self.folder / "data"), MOTH_VULKAN_VALIDATE="1")

    def write(self, files):
        for name, contents in files.items():
            (self.game / name).parent.mkdir(parents=True, exist_ok=True)
            (self.game / name).write_bytes(file_bytes(contents))

    def make(self, main, files=None, **config):
        self.write({"main.lua": main, "game.json": {"width": 64, "height": 48, **config},
                    **(files or {})})

    def moth(self, *words, status=0, program=MOTH, **options):
        done = subprocess.run(
            [program, *map(str, words)], cwd=self.folder, env=self.environment,
            capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        # A sanitizer's status is 1 too.
        self.assertNotRegex(done.stdout + done.stderr, "Sanitizer|runtime error:")
        return done

    def headless(self, *words, backend="software", frames=1, game="game", **options):
        limit = [] if frames is None else ["--frames", frames]
        return self.moth(game, "--headless", "--backend", backend, *limit, *words, **options)

    def start(self, *words, **options):
        running = Running([MOTH, *map(str, words)], self.folder / "output.log",
                          cwd=self.folder, env=self.environment, **options)
        self.addCleanup(running.stop)
        return running

    def screenshot(self, *words, **options):
        self.headless("--screenshot", "shot.png", *words, **options)
        return load_picture(self.folder / "shot.png")

    def stats(self):
        return json.loads((self.folder / "stats.json").read_text())

    def assert_fails(self, *parts, words=(), **options):
        """The game ends with status 1, and a message that holds each of the parts."""
        message = self.headless(*words, status=1, **options).stderr
        for part in parts:
            self.assertIn(part, message)
        return message

    def assert_same_picture(self, actual, expected, tolerance=0):
        self.assertEqual(actual.size, expected.size)
        difference = ImageChops.difference(actual, expected)
        self.assertLessEqual(max(most for _, most in difference.getextrema()), tolerance,
                             f"the pictures differ within {difference.getbbox()}")
