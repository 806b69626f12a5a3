"""`--profile`: the trace is strict JSON whose spans nest, however the run ends."""
import json
import signal
from collections import Counter
from decimal import Decimal

from support import RED, ROOT, Case, fill_disk, solid, wait_for

KINDS = """\ufeff-- kinds\r
local Hero = moth.kind { image = "hero.png", x = 8, y = 8 }\r
local cast = { Bat = moth.kind {\r
  update = function() end,\r
  draw = function() end,\r
} }\r
function Hero:update()\r
  local sum = 0\r
  for i = 1, 200000 do sum = sum + math.sin(i) end\r
  self.sum = sum\r
end\r
function moth.late_update() end\r
moth.spawn(Hero)\r
for _ = 1, 3 do moth.spawn(cast.Bat) end\r
moth.spawn { update = function() end }\r
"""
HERO, BAT = "Hero (main.lua:2)", "Bat (main.lua:3)"
COUNTER = "local n = 0 function moth.update() n = n + 1 %s end"


class Profile(Case):
    def events(self, text=None):
        """Each span gains `within`, the names of those around it."""
        text = text or (self.folder / "trace.json").read_text(encoding="utf-8")
        events = json.loads(text, parse_float=Decimal, parse_constant=self.fail)
        spans = sorted((event for event in events if event["ph"] == "X"),
                       key=lambda span: (span["tid"], span["ts"], -span["dur"]))
        stack = []
        for span in spans:
            self.assertGreaterEqual(span["dur"], 0)
            span["end"] = span["ts"] + span["dur"]
            stack = [outer for outer in stack
                     if outer["tid"] == span["tid"] and outer["end"] > span["ts"]]
            self.assertTrue(all(span["end"] <= outer["end"] for outer in stack), span)
            span["within"] = [outer["name"] for outer in stack]
            stack.append(span)
        return events

    def named(self, name, events=None):
        return [event for event in events or self.events() if event["name"] == name]

    def numbers(self, name, events=None):
        return [event["args"]["number"] for event in self.named(name, events)]

    def profile(self, *words, **options):
        return self.headless("--profile", "trace.json", *words, **options)

    def test_frames_kinds_loads_and_counters(self):
        self.make(KINDS, {"hero.png": solid(RED)})
        self.profile(frames=9)
        events = self.events()
        self.assertEqual(self.numbers("frame"), list(range(1, 10)))
        self.assertEqual(self.numbers("tick"), list(range(1, 10)))
        in_update = ["frame", "tick", "update"]
        for name, within, objects in [
                ("update " + HERO, in_update, 1), ("update " + BAT, in_update, 3),
                ("update objects with no kind (main.lua:15)", in_update, 1),
                ("moth.late_update", in_update, None), ("draw " + BAT, [], 3),
                ("read", ["frame", "tick"], None), ("render", ["frame"], None)]:
            self.assertEqual([(span["within"], span.get("args", {}).get("objects"))
                              for span in self.named(name, events)], [(within, objects)] * 9, name)
        self.assertEqual([span["within"][0] for span in self.named("image hero.png")], ["start"])
        for name, count in [("objects", 5), ("sprites", 1), ("draw calls", 1)]:
            self.assertEqual([event["args"] for event in self.named(name, events)],
                             [{"count": count}] * 9)

        def least(name):
            return min(span["dur"] for span in self.named(name, events))
        self.assertGreater(least("update " + HERO), least("update " + BAT))

    def test_the_counter_follows_luas_memory(self):
        self.make("local kept = {} function moth.update() kept[#kept + 1] = "
                  "tostring(#kept):rep(2 ^ 21) collectgarbage() end")
        self.profile(frames=4)
        first, *_, last = (event["args"]["KiB"] for event in self.named("Lua memory"))
        self.assertAlmostEqual(last - first, 3 * 2048, delta=1100)

    def test_names_stay_text(self):
        self.make("""load('local Odd = moth.kind {} moth.spawn(Odd)', '@"\\\\\\n\\255é')()""",
                  title='a "b"\n\\')
        self.profile()
        self.assertEqual(self.named("process_name")[0]["args"], {"name": 'a "b"\n\\'})
        self.assertEqual(len(self.named('read "\\\n?é:1')), 2)

    def test_it_changes_nothing_in_a_game(self):
        game = ROOT / "examples/shooter"
        plain = self.screenshot("--seed", 1, "--record", "a.replay", game=game, frames=60)
        profiled = self.screenshot("--replay", "a.replay", "--profile", "trace.json", game=game,
                                   frames=None)
        self.assert_same_picture(profiled, plain)
        self.assertEqual(len(self.numbers("frame")), 60)

    def test_an_error_reads_the_same_and_leaves_a_trace(self):
        self.make("moth.spawn { update = function(self)\n"
                  "  if moth.stats().ticks == 3 then moth.image 'gone.png' end\nend }")
        self.assertEqual(self.profile(frames=9, status=1).stderr,
                         self.headless(frames=9, status=1).stderr)
        self.assertEqual((self.numbers("frame"), self.numbers("tick")), ([1, 2], [1, 2, 3]))

    def test_an_endless_loop_leaves_a_trace(self):
        self.make(COUNTER % "while n == 3 do end")
        self.environment["MOTH_SCRIPT_SECONDS"] = "0.5"
        self.assertIn("endless loop", self.profile(frames=9, status=1).stderr)
        self.assertEqual(self.numbers("frame"), [1, 2])

    def test_a_load_by_a_finalizer_at_the_end(self):
        self.make("Kept = setmetatable({}, { __gc = function() moth.read 'main.lua' end })")
        self.profile("--trust")
        self.assertEqual(self.numbers("frame"), [1])

    def test_signals_leave_a_trace(self):
        self.make(COUNTER % "if n == 20 then print 'going' end")
        for number in [signal.SIGINT, signal.SIGTERM] * 3:
            running = self.start("game", "--headless", "--backend", "software", "--profile",
                                 "trace.json", preexec_fn=lambda: signal.signal(
                                     signal.SIGINT, signal.SIG_DFL))
            running.wait_for_line("going")
            running.send_signal(number)
            running.finish(-number)
            text = (self.folder / "trace.json").read_text()
            self.assertGreaterEqual(len(self.numbers("frame", json.loads(text))), 19)

    def test_a_full_disk_ends_the_game_and_keeps_the_frames_before(self):
        self.make("function moth.quitting() print 'bye' end")
        done = self.profile(frames=None, status=1, preexec_fn=lambda: fill_disk(20000))
        self.assertEqual((done.stdout, done.stderr),
                         ("bye\n", "moth: trace.json: cannot write it: File too large\n"))
        whole = (self.folder / "trace.json").read_text().rpartition(",\n")[0]
        counts = Counter(event["name"] for event in self.events(whole + "]"))
        self.assertGreater(counts["frame"], 5)
        self.assertIn(counts["tick"] - counts["frame"], (0, 1))

    def test_a_pipe(self):
        self.make("")
        events = self.events(self.headless("--profile", "/dev/stdout", frames=3).stdout)
        self.assertEqual(self.numbers("frame", events), [1, 2, 3])

    def test_a_long_frame_is_written_as_it_goes(self):
        self.make("for _ = 1, 2000 do moth.read 'main.lua' end while true do end")
        running = self.start("game", "--headless", "--backend", "software",
                             "--profile", "trace.json")
        trace = self.folder / "trace.json"
        wait_for(lambda: trace.exists() and trace.stat().st_size > 100000, "the trace")
        running.terminate()
        running.finish(-signal.SIGTERM)
        self.assertGreater(len(self.named("file main.lua")), 1000)
