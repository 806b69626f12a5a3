"""`moth test`: golden pictures."""
import base64
import re

from support import BLACK, RED, Case, load_picture, solid


class Goldens(Case):
    def setUp(self):
        super().setUp()
        self.golden = self.game / "tests/golden/a_test/dot.png"
        self.failures = self.game / "tests/failures/a_test"

    def place_dot(self, x, **config):
        self.make(f"moth.spawn {{ image = 'dot.png', x = {x}, y = 10 }}",
                  {"dot.png": solid(RED, 2, 2),
                   "tests/a_test.lua": """test('dot', function(t) t:snapshot('dot') end)
                       test('none', function(t) moth.camera.x = 1e6; t:snapshot('none') end)"""},
                  **config)

    def run_tests(self, *words, status=0):
        return self.moth("test", "game", *words, status=status).stdout

    def test_a_missing_golden_says_how_to_write_it(self):
        self.place_dot(10)
        self.assertRegex(self.run_tests(status=1), "a_test.lua:1: .*a_test/dot.png.*--update")
        self.assertFalse(self.golden.exists())

    def test_update_writes_only_what_changed(self):
        self.place_dot(10)
        self.assertEqual(self.run_tests("--update").count("wrote "), 2)
        untouched = self.golden.with_name("none.png").stat()
        self.place_dot(20)
        self.assertEqual(re.findall("wrote (.*)", self.run_tests("--update")),
                         ["tests/golden/a_test/dot.png"])
        self.assertEqual(self.golden.with_name("none.png").stat().st_mtime_ns,
                         untouched.st_mtime_ns)
        expected = solid(BLACK, 64, 48)
        expected.paste(RED, (19, 9, 21, 11))
        self.assert_same_picture(load_picture(self.golden), expected)
        self.assertIn("4 passed, 0 failed", self.run_tests("--backend", "all"))

    def test_update_names_unused_goldens_and_keeps_them(self):
        self.place_dot(10)
        self.write({"tests/golden/a_test/old.png": solid(RED)})
        self.assertEqual(re.findall("unused.* (.*)", self.run_tests("--update")),
                         ["tests/golden/a_test/old.png"])
        self.assertNotIn("unused", self.run_tests("--update", "--filter", "dot"))
        self.assertTrue(self.golden.with_name("old.png").exists())

    def test_update_takes_nothing_from_a_failed_test(self):
        self.make("", {"tests/a_test.lua": "test('a', function(t) t:snapshot('dot'); t:ok() end)"})
        self.assertNotIn("--update", self.run_tests("--update", "--backend", "all", status=1))
        self.assertFalse(self.golden.exists())

    def test_files_of_one_name_in_two_folders_have_their_own_goldens(self):
        self.place_dot(10)
        self.write({"tests/caves/a_test.lua": "test('dot', function(t) t:snapshot('none') end)",
                    "tests/golden/caves/a_test/old.png": solid(RED)})
        output = self.run_tests("--update")
        self.assertIn("wrote tests/golden/caves/a_test/none.png", output)
        self.assertEqual(re.findall("unused.* (.*)", output), ["tests/golden/caves/a_test/old.png"])
        self.assertIn("3 passed, 0 failed", self.run_tests())

    def test_two_pictures_cannot_share_a_name(self):
        self.place_dot(10)
        self.write({"tests/a_test.lua": """test('a', function(t)
            t:snapshot('dot'); moth.camera.x = 1e6; t:snapshot('dot') end)"""})
        self.assertIn("the same name and another picture", self.run_tests("--update", status=1))

    def test_a_mismatch_leaves_pictures_until_it_is_mended(self):
        self.place_dot(10)
        self.run_tests("--update")
        self.place_dot(11)
        self.assertIn("4 pixels differ", self.run_tests("--report", "report", status=1))
        paths = [self.failures / f"dot.{kind}.png" for kind in ("expected", "actual", "difference")]
        expected, actual, difference = map(load_picture, paths)
        self.assertEqual((expected.getbbox(), actual.getbbox()), ((9, 9, 11, 11), (10, 9, 12, 11)))
        self.assertIn((4, (255, 0, 255)), difference.getcolors())

        page = (self.folder / "report/index.html").read_text()
        sources = re.findall('(?:src|href)="(.*?)"', page)
        self.assertEqual(sources, ["data:image/png;base64," + base64.b64encode(
            path.read_bytes()).decode() for path in paths])
        self.place_dot(10)
        self.run_tests()
        self.assertEqual(list(self.failures.iterdir()), [])

    def test_software_is_exact_and_vulkan_is_within_three(self):
        self.place_dot(10)
        self.run_tests("--update")
        for background, backend, status in [("#000001", "software", 1), ("#000003", "vulkan", 0),
                                            ("#000004", "vulkan", 1)]:
            self.place_dot(10, background=background)
            self.run_tests("--backend", backend, "--filter", "dot", status=status)

    def test_vulkan_catches_a_dot_moved_by_one_pixel_in_a_large_frame(self):
        self.place_dot(900, width=1920, height=1080)
        self.run_tests("--update", "--filter", "dot")
        self.place_dot(901, width=1920, height=1080)
        self.assertIn("4 pixels differ",
                      self.run_tests("--backend", "vulkan", "--filter", "dot", status=1))

    def test_a_golden_of_another_size_or_a_damaged_one(self):
        self.place_dot(10)
        self.write({"tests/golden/a_test/dot.png": solid(RED), "tests/golden/a_test/none.png": "x"})
        output = self.run_tests(status=1)
        self.assertIn("the golden is 8x8, and the picture is 64x48", output)
        self.assertIn("none.png: not a PNG", output)
