"""Each field of the schema has an effect, when it alone is changed."""
import sys

from support import FIXTURES, ROOT, Case, solid

sys.path.append(str(ROOT / "scripts"))
import schema  # noqa: E402

DRAW_OPTIONS = [field["name"] for name in schema.SCHEMA["draw_options"]
                for field in schema.draw_options(name)]


class Fields(Case):
    def test_each_alone_shows(self):
        rows = "".join(
            f'{{ name = "{it["name"]}", sample = {it["sample"]}, '
            f'given = {{ {it.get("given", "")} }}, '
            f'is_draw_option = {schema.lua(it["name"] in DRAW_OPTIONS)} }},\n'
            for it in schema.FIELDS)
        picture = solid((200, 120, 40), 12, 12)
        picture.paste((40, 90, 220), (0, 0, 5, 3))
        self.make("", {
            "picture.png": picture, "other.png": solid((250, 30, 250)),
            "samples.lua": f"return function() return {{ {rows} }} end",
            "tests/fields_test.lua": (FIXTURES / "fields.lua").read_bytes()})
        self.moth("test", "game", "--timeout", 120)
