"""`moth test`: running tests, and its reports."""
import html.parser
import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

from support import Case, process_fields, wait_for

HOSTILE = "<script>alert(1)</script> & \"'</testcase>]]> é"


def worker_of(runner, number):
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if (int(process_fields(folder.name)[1]) == runner.pid
                    and b"_test.lua\0%d\0" % number in (folder / "cmdline").read_bytes()):
                return int(folder.name)
        except OSError:
            pass  # it has ended
    return None


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


class Runner(Case):
    def declare(self, *bodies, main="", **config):
        """Test N is on line N of tests/a_test.lua, and is named "case N"."""
        source = "".join(f"test('case {number}', function(t) {body} end)\n"
                         for number, body in enumerate(bodies, 1))
        self.make(main, {"tests/a_test.lua": source}, **config)

    def run_tests(self, *words, status=0):
        return self.moth("test", "game", *words, status=status).stdout

    def passed(self, *words):
        return sorted(re.findall(r"\] ok +\S+ case (\d)", self.run_tests(*words)))

    def test_a_failure_gives_the_line_and_both_values(self):
        self.declare("t:ok(true)", "t:equal(41, 42)", "t:equal({ a = { 1, 2 } }, { a = { 1, 3 } })")
        output = self.run_tests(status=1)
        self.assertRegex(output, r"tests/a_test.lua:2: (?=.*41)(?=.*42)")
        self.assertRegex(output, r"(?s)tests/a_test.lua:3: .*a\[2\]")
        self.assertTrue(output.endswith("1 passed, 2 failed\n"))

    def test_each_test_has_a_fresh_game_with_seed_0_and_no_saves(self):
        main = "first = math.random(1e9); print(first, (moth.save.read('slot')))"
        self.make(main + "; moth.save.write('slot', 1)", id="fresh")
        first = self.headless("--seed", 0).stdout.split()[0]
        body = (f"t:equal(first, {first}); t:equal(moth.save.read('slot'), nil); "
                "first = 0; moth.save.write('slot', 2)")
        self.declare(body, body, main=main, id="fresh")
        self.run_tests("--jobs", 1)
        self.assertEqual(self.headless().stdout.split()[1], "1")

    def test_restart_keeps_saves_and_nothing_else(self):
        self.declare("""moth.spawn {}; moth.save.write('slot', 7); mark = 1; t:step(5)
                        t:restart { 'again' }
                        t:equal({ #moth.objects(), moth.time(), loaded, word, mark },
                                { 0, 0, 7, 'again' })""",
                     main="function moth.load(args) loaded, word = moth.save.read('slot'), args[1] "
                          "end", id="restart")
        self.run_tests()

    def test_a_recording_becomes_a_test(self):
        main = "o = moth.spawn { x = 0 }; function moth.update() o.x = o.x + %d end"
        self.declare("t:replay('bug.replay'); t:equal(o.x, 30); t:step(); t:equal(o.x, 31)",
                     "t:replay('bug.replay', { check = false }); t:ok(o.x >= 30)", main=main % 1)
        self.headless("--record", "game/bug.replay", "--seed", 3, frames=30)
        self.run_tests()
        self.write({"main.lua": main % 2})
        self.assertRegex(self.run_tests(status=1),
                         r"(?s)bug.replay: the game diverged [^\n]* tick 1:.*1 passed, 1 failed")

    def test_a_recording_of_a_failed_frame_fails_its_test(self):
        self.declare("t:replay('bug.replay')",
                     main="function moth.draw() assert(moth.stats().ticks ~= 5, 'boom') end")
        self.headless("--record", "game/bug.replay", frames=9, status=1)
        self.assertIn("boom", self.run_tests(status=1))

    def test_a_file_cannot_declare_other_tests_on_another_backend(self):
        self.make("", {"tests/a_test.lua": """test('a', function() end)
            if moth.stats().backend == 'vulkan' then test('b', error) end"""})
        self.assertIn("the same tests each time", self.run_tests("--backend", "all", status=1))

    def test_a_test_writes_its_recording_only_when_updating(self):
        main = "o = moth.spawn { update = function(o) o.x = o.x + moth.input.axis('a', 'd') end }"
        self.declare("t:step(9); t:record('a.replay', function() t:hold 'd'; t:step(7) end)",
                     main=main)
        self.run_tests()
        self.assertFalse((self.folder / "game/a.replay").exists())
        self.run_tests("--update")
        self.declare("t:replay('a.replay'); t:equal(o.x, 7)", main=main)
        self.run_tests()

    def test_updating_plays_recordings_as_other_tests_leave_them(self):
        main = "o = moth.spawn {}; function moth.update() o.x = o.x + %d end"
        for speed in 1, 2:  # first they are missing, and then outdated
            self.declare(f"t:replay('b.replay'); t:equal(o.x, {5 * speed}); t:snapshot('end')",
                         "t:replay('a.replay'); t:record('b.replay', function() t:step(5) end)",
                         "t:record('a.replay', function() t:step(3) end)", main=main % speed)
            output = self.run_tests("--update", "--jobs", 1)
            self.assertEqual(len(re.findall(r"\] ok ", output)), 3)
            self.assertNotIn("FAIL", output)

    def test_recordings_that_cannot_settle(self):
        self.declare("t:replay('none.replay')", *["t:record('a.replay', function() end)"] * 2,
                     """t:fails(function() t:replay('b.replay'); error() end)
                        moth.save.write('n', (moth.save.read('n') or 0) + 1)
                        t:record('b.replay', function() end)""", id="restless")
        output = self.run_tests("--update", status=1)
        for message in "none.replay: ", "records to the same file", "b.replay: it changes each":
            self.assertIn(message, output)
        self.assertIn("1 passed, 3 failed", output)

    def test_no_file_of_tests_is_passed_over(self):
        self.declare("")
        self.write({"tests/caves/deep/boss_test.lua": "test('a', function(t) t:ok(false) end)",
                    "tests/empty_test.lua": "", "tests/.cache/a_test.lua": "?",
                    "../elsewhere/a_test.lua": "test('a', function() end)"})
        (self.game / "tests/linked").symlink_to(self.folder / "elsewhere")
        (self.game / "tests/b_test.lua").symlink_to(self.folder / "elsewhere/a_test.lua")
        output = self.run_tests(status=1)
        self.assertEqual(re.findall("failed: (.*)", output), [
            "tests/b_test.lua", "tests/caves/deep/boss_test.lua:1", "tests/empty_test.lua",
            "tests/linked"])
        self.assertIn("1 passed, 4 failed", output)

    def test_a_hang_fails_one_test(self):
        self.declare("while true do end", "")
        output = self.run_tests("--timeout", 3, status=1)
        self.assertIn("tests/a_test.lua:1: timed out", output)
        self.assertIn("1 passed, 1 failed", output)

    def test_a_crash_fails_one_test(self):
        self.declare("while true do end", "")
        running = self.start("test", "game", "--jobs", 1)
        os.kill(wait_for(lambda: worker_of(running, 1), "the test's process"), signal.SIGKILL)
        output = running.finish(1)
        self.assertIn("tests/a_test.lua:1: the test crashed", output)
        self.assertIn("1 passed, 1 failed", output)

    def test_jobs_run_side_by_side_and_an_interrupt_ends_them(self):
        self.declare(*["while true do end"] * 3)
        self.environment["TMPDIR"] = str(self.folder)
        running = self.start("test", "game", "--jobs", 2)
        workers = [wait_for(lambda: worker_of(running, number), "a job") for number in (1, 2)]
        self.assertIsNone(worker_of(running, 3))
        running.terminate()
        self.assertIn("interrupted", running.finish(1))
        self.assertFalse(any(Path(f"/proc/{pid}").exists() for pid in workers))
        self.assertEqual(list(self.folder.glob("moth-*")), [])

    def test_filter(self):
        self.declare("", "", "")
        self.assertEqual(self.passed("--filter", "case 2"), ["2"])
        self.assertEqual(self.passed("--filter", "a_test"), ["1", "2", "3"])
        self.assertIn("no test matches", self.moth("test", "game", "--filter=z", status=1).stderr)

    def test_shards_share_the_tests_out(self):
        self.declare(*[""] * 5)
        shards = [self.passed("--shard", f"{number}/3") for number in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), list("12345"))
        self.assertEqual(sorted(map(len, shards)), [1, 2, 2])

    def test_no_tests_is_a_failure(self):
        for files in {}, {"tests/a_test.lua": "", "tests/helper.lua": "test('a', print)"}:
            self.make("", files)
            self.assertIn("has no tests", self.moth("test", "game", status=1).stderr)

    def test_a_file_that_does_not_load_fails_alone(self):
        self.declare("")
        self.write({"tests/b_test.lua": "\ntest('a', function("})
        self.assertRegex(self.run_tests(status=1), "(?s)b_test.lua:2:.*1 passed, 1 failed")

    def test_an_error_in_the_game_names_both_places(self):
        self.declare("", "t:step()", main="function moth.update()\nerror('boom') end")
        self.assertRegex(self.run_tests(status=1), "(?s)main.lua:2: boom.*a_test.lua:2")

    def test_names_and_messages_stay_text_in_every_report(self):
        self.make("", {"tests/a_test.lua": f"""
            local text = [=[{HOSTILE}]=]
            test(text, function(t) print(text .. "\\0\\27[2J\\255"); error(text .. "\\27\\255") end)
            test("fine", function() end)"""})
        output = self.run_tests("--junit", "out/junit.xml", "--report", "report", status=1)
        self.assertNotIn("\x1b", output)

        suites = ElementTree.parse(self.folder / "out/junit.xml").getroot()
        self.assertEqual((suites.get("tests"), suites.get("failures")), ("2", "1"))
        failed, fine = suites.iter("testcase")
        self.assertEqual((failed.get("name"), list(fine)), (HOSTILE, []))
        for text in failed.find("failure").get("message"), failed.findtext("system-out"):
            self.assertIn(HOSTILE, text)

        page = Page(self.folder / "report/index.html")
        self.assertEqual(page.text.count(HOSTILE), 3)
        self.assertEqual(page.tags.count("script"), 1)
