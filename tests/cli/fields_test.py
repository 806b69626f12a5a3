"""Each field of the schema has an effect, when it alone is changed."""
import sys

from support import FIXTURES, ROOT, Case, solid

sys.path.append(str(ROOT / "scripts"))
import schema  # noqa: E402

DRAW_OPTIONS = [field["name"] for name in schema.SCHEMA["draw_options"]
                for field in schema.draw_options(name)]


class Fields(Case):
    def stage(self, main):
        rows = "".join(
            f'{{ name = "{it["name"]}", sample = {it["sample"]}, '
            f'given = {{ {it.get("given", "")} }}, '
            f'is_draw_option = {schema.lua(it["name"] in DRAW_OPTIONS)} }},\n'
            for it in schema.FIELDS)
        picture = solid((200, 120, 40), 12, 12)
        picture.paste((40, 90, 220), (0, 0, 5, 3))
        self.make(main, {
            "globals.lua": (FIXTURES / "field_globals.lua").read_bytes(),
            "picture.png": picture, "other.png": solid((250, 30, 250)),
            "samples.lua": f"return function() return {{ {rows} }} end",
            "tests/fields_test.lua": (FIXTURES / "fields.lua").read_bytes()})

    def test_each_alone_shows(self):
        self.stage("")
        self.moth("test", "game", "--timeout", 120)

    def test_each_alone_makes_a_replay_diverge(self):
        self.stage("""dofile "globals.lua"
            for _, field in ipairs(require "samples"()) do
              local object = moth.spawn(field.given)
              if field.name == moth.read "changed.txt" then object[field.name] = field.sample end
            end""")
        self.write({"changed.txt": "none"})
        self.headless("--record", "run.replay", frames=1)
        self.headless("--replay", "run.replay", frames=None)
        for name in {it["name"] for it in schema.FIELDS} - {"init", "destroyed"}:
            with self.subTest(name):
                self.write({"changed.txt": name})
                done = self.headless("--replay", "run.replay", frames=None, status=1)
                self.assertIn("diverged", done.stderr)
