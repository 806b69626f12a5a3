"""The type definitions say what the API is, and the reference says what they do."""
import json
import re
import subprocess
import sys

from api import API, make_sample_game
from support import ROOT, Case

SOURCES = [*ROOT.glob("runtime/**/*.lua"), *ROOT.glob("src/script/**/*.c"),
           ROOT / "schema/schema.toml"]
WORDS = json.dumps(sorted({word for path in SOURCES for word in re.findall(
    r"\b[a-z]\w*", path.read_text(encoding="utf-8"), re.A)}))
# With each field that a map, a layer, a tile and an object can have.
EVERYTHING = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"
  backgroundcolor="#102030">
<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="sheet.png"/>
  <tile id="0"><animation><frame tileid="0" duration="9"/></animation></tile></tileset>
<group name="g"><objectgroup><object id="1" gid="1" width="8" height="8"/>
  <object id="2" width="9" height="9" visible="0"><text>Hi</text></object>
  <object id="3"><polyline points="0,0 1,1"/></object></objectgroup></group>
</map>"""


class Definitions(Case):
    def test_they_match_a_running_game(self):
        make_sample_game(self, "api_test.lua")
        self.write({"words.json": WORDS, "everything.tmx": EVERYTHING})
        self.moth("test", "game", "--timeout", 120)

    def test_the_callbacks_that_run_are_the_defined_ones(self):
        self.make("""
            for _, word in ipairs(moth.json.decode(moth.read "words.json")) do
              if not moth[word] then moth[word] = function() print("ran " .. word) end end
            end""", {"words.json": WORDS, "tests/a_test.lua":
                     "test('a', function(t) t:focus(false) t:step() end)"})
        output = self.headless().stdout + self.moth("test", "game").stdout
        defined = {field["name"] for field in API["classes"]["moth"]["fields"] if field["optional"]}
        self.assertEqual(set(re.findall(r"ran (\w+)", output)), defined)

    def test_everything_has_a_sentence(self):
        entries = {**API["functions"], **API["classes"], **API["aliases"]}
        silent = [name for name, entry in entries.items() if not entry["summary"]]
        silent += [f"{name}.{field['name']}" for name, entry in API["classes"].items()
                   for field in entry["fields"] if not field["remark"]]
        self.assertEqual(silent, [])

    def test_the_reference_is_current(self):
        made = self.folder / "reference.md"
        subprocess.run([sys.executable, ROOT / "scripts/reference.py", made], check=True)
        self.assertTrue(made.read_bytes() == (ROOT / "docs/reference.md").read_bytes(),
                        "run scripts/reference.py")
