"""A script that never returns ends the game, with the place where it was."""
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from desktop import DesktopCase
from support import MOTH, Case

# Each is stuck on the line with the comment.
LOOPS = {
    "empty": "function moth.update()\n while true do end -- here\nend",
    "loading": "local n = 0\n\nwhile true do n = n + 1 end -- here",
    "goto": "function moth.update()\n ::again:: goto again -- here\nend",
    "tail calls": "local x\nlocal function f() return f() end -- here\nmoth.update = f",
    "garbage": "function moth.update()\n repeat X = { tostring(X) } until false -- here\nend",
    "pcall": "function moth.update()\n while true do pcall(function()\n"
             "  while true do end -- here\n end) end\nend",
    "caught errors": "function moth.update()\n while true do pcall(error, 'x') end -- here\nend",
    "error handler": "xpcall(error, function()\n while true do end -- here\nend)",
    "task": "moth.start(function()\n moth.wait(0)\n while true do end -- here\nend)",
    "coroutines": "coroutine.wrap(function()\n coroutine.resume(coroutine.create(function()\n"
                  "  while true do end -- here\n end))\nend)()",
    "draw": "moth.spawn { draw = function()\n while true do end -- here\nend }",
    "api": "local c = moth.canvas(200, 200)\nfunction moth.update()\n"
           " while true do c:clear(math.random(255)) end -- here\nend",
    "long calls": "local a = ('a'):rep(3e4)\nlocal b = a:sub(15000) .. 'b'\nlocal s = ''\n"
                  "for i = 1, 1e9 do X = (i > 999 and a or s):find(b, i % 2 + 1, true) end -- here",
    "switching": "local step = coroutine.wrap(function() while true do coroutine.yield() end end) "
                 "while true do step() end -- here",
    "find": "function moth.update()\n local s = ('a'):rep(200)\n"
            " print(s:find(('a*'):rep(20) .. 'b')) -- here\nend",
    "find in a coroutine": "coroutine.wrap(function()\n local s = ('a'):rep(200)\n"
                           " print(s:find(('a*'):rep(20) .. 'b')) -- here\nend)()",
    "compiled earlier": "local function count(n)\n for _ = 1, n do X = n end -- here\nend\n"
                        "count(1000)\nfor i = 1, 1000 do Y = i end\n"
                        "function moth.update() count(1e18) end",
    "quitting": "function moth.quitting()\n while true do end -- here\nend",
}
STUCK = "function moth.update()\n print('stuck')\n while true do end\nend"


class Watchdog(Case):
    def allow(self, seconds):
        self.environment["MOTH_SCRIPT_SECONDS"] = str(seconds)

    def test_endless_loops_are_named(self):
        self.allow(0.3)
        self.write({f"{name}/main.lua": source for name, source in LOOPS.items()})
        with ThreadPoolExecutor(4) as pool:
            runs = {name: pool.submit(self.headless, game=f"game/{name}", frames=5, status=1)
                    for name in LOOPS}
        for name, source in LOOPS.items():
            with self.subTest(name):
                line = source[:source.index("-- here")].count("\n") + 1
                self.assertIn(f"moth: main.lua:{line}: still running", runs[name].result().stderr)

    def test_the_callers_are_listed_and_output_is_kept(self):
        self.allow(0.2)
        self.make("io.write('before')\nrequire 'slow'", {"slow.lua": "\n\nwhile true do end"})
        done = self.headless(status=1)
        self.assertEqual(done.stdout, "before")
        self.assertIn("after 0.6 seconds", done.stderr)
        self.assertIn("  at slow.lua:3\n  at main.lua:2\n", done.stderr)

    def test_each_callback_has_the_whole_time(self):
        self.allow(1)
        self.make("function moth.update()\n local start = os.clock()\n"
                  " while os.clock() < start + 0.02 do end\nend")
        self.headless(frames=60)

    def test_time_spent_suspended_does_not_count(self):
        self.allow(1)
        self.make("function moth.update()\n print('busy')\n local start = os.clock()\n"
                  " while os.clock() < start + 0.1 do end\nend")
        running = self.start("game", "--headless", "--backend", "software", "--frames", 2)
        running.wait_for_line("busy")
        running.send_signal(signal.SIGSTOP)
        time.sleep(1.3)
        running.send_signal(signal.SIGCONT)
        running.finish()

    def test_waiting_for_a_reader_does_not_count(self):
        self.allow(0.5)
        self.make("function moth.update() print(('x'):rep(1e6)) end")
        with subprocess.Popen([MOTH, self.game, "--headless", "--backend=software", "--frames=1"],
                              env=self.environment, stdout=subprocess.PIPE) as running:
            running.stdout.read(1)
            time.sleep(0.8)
            running.stdout.read()
        self.assertEqual(running.returncode, 0)

    def test_signals_end_a_headless_game(self):
        self.make(STUCK)
        running = self.start("game", "--headless", "--backend", "software")
        running.wait_for_line("stuck")
        running.terminate()
        running.finish(-signal.SIGTERM)

    def test_a_test_names_where_it_hung(self):
        self.make(STUCK, {"tests/a_test.lua": "test('own', function()\n\n while true do end\nend)\n"
                                              "test('game', function(t) t:step() end)"})
        output = self.moth("test", "game", "--timeout", 1.5, "--jobs", 2, status=1).stdout
        self.assertIn("tests/a_test.lua:3: this was running when the time ran out", output)
        self.assertIn("main.lua:3: this was running when the time ran out", output)

    def test_a_stuck_game_fails_its_test_before_the_timeout(self):
        self.allow(0.3)
        self.make(STUCK, {"tests/a_test.lua": "test('game', function(t) t:step() end)"})
        output = self.moth("test", "game", status=1).stdout
        self.assertIn("main.lua:3: still running after 0.3 seconds", output)
        self.assertNotIn("timed out", output)


class InAWindow(DesktopCase):
    def test_a_signal_ends_a_stuck_game(self):
        self.environment["MOTH_SCRIPT_SECONDS"] = "1000"
        self.make(STUCK)
        running = self.open()
        running.wait_for_line("stuck")
        running.terminate()
        self.assertIn("main.lua:3: still running when the game was closed", running.finish(1))
