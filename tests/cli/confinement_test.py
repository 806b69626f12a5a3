"""A game reaches its own folder, and nothing else."""
import os
import zipfile

from support import RED, Case, solid

# Prints what a game must not have, if any chain of fields and metatables leads to it.
CRAWLER = """
local canvas, font = moth.canvas(4, 4), moth.font()
local hero = moth.spawn(moth.kind {}, { image = canvas, body = moth.body {} })
local seen, count = {}, 0
local function visit(value, path)
  local kind = type(value)
  if kind == "userdata" or kind == "cdata" then print(path) end
  if kind ~= "table" or seen[value] then return end
  seen[value], count = true, count + 1
  for _, name in ipairs { "load_runtime", "popen", "loadlib", "getupvalue", "dump", "cast" } do
    if rawget(value, name) then print(path .. "." .. name) end
  end
  visit(getmetatable(value), path .. "<meta>")
  for key, field in next, value do
    visit(key, path .. "<key>")
    visit(field, path .. "." .. tostring(key))
  end
end
visit({
  _G, getmetatable(""), getmetatable(print), canvas, font, hero, moth.objects(), moth.bus("a"),
  moth.image("a.png"), moth.image("a.png"):region(0, 0, 1, 1), moth.emitter {},
  moth.animation({ canvas }), moth.after(1, print), moth.tween(hero, 1, { x = 1 }),
  moth.start(os.clock), moth.stats(), { pairs({}) }, { pcall(moth.image) }, { io.write() },
  { pcall(moth.spawn, { init = error }) }, load("return _G, _ENV")(),
}, "")
print(count > 40)
"""
SNAPSHOT = "test('a', function(t) t:snapshot('shot') end)"


class Confinement(Case):
    def setUp(self):
        super().setUp()
        self.outside = self.folder / "outside.lua"
        self.outside.write_text("print('reached')")

    def test_no_path_leads_out(self):
        for path in "../outside.lua", "a/../../outside.lua", "..\\outside.lua", self.outside:
            for call in "moth.read", "moth.image", "dofile":
                with self.subTest(path=path, call=call):
                    self.make(f"{call}([[{path}]])")
                    self.assert_fails("the game's folder")

    def test_require_stays_inside(self):
        self.make("package.path = '../?.lua'\nrequire 'outside'")
        self.assert_fails("main.lua:2", "the game has no")

    def test_links_are_not_followed(self):
        self.make("function moth.load(args) moth.read(args[1]) end")
        (self.game / "link.lua").symlink_to(self.outside)
        (self.game / "up").symlink_to(self.folder)
        for path in "link.lua", "up/outside.lua":
            self.assert_fails("symbolic link", words=["--", path])

    def test_linked_settings_are_refused_rather_than_ignored(self):
        self.write({"main.lua": ""})
        (self.game / "game.json").symlink_to(self.outside)
        self.assert_fails("game.json", "symbolic link")

    def test_the_system_is_out_of_reach(self):
        names = ("io.open io.popen os.execute os.remove os.getenv os.exit package.loadlib jit "
                 "string.dump debug.getinfo getfenv newproxy package.loaded.ffi").split()
        self.make("".join(f"print({name})\n" for name in names))
        self.assertEqual(self.headless().stdout.split(), ["nil"] * len(names))

    def test_bytecode_is_refused(self):
        self.make(b"\x1bLJ\x02")
        self.assert_fails("main.lua:1", "bytecode")

    def test_bytecode_is_refused_by_load(self):
        self.make(r"print(load('\27LJ\2', 'x', 'b')) print(load('\27Lua', 'x', 'b'))")
        self.assertRegex(self.headless().stdout, r"^(nil\t.*(mode|binary).*\n){2}$")

    def test_no_literal_makes_cdata(self):
        for literal in "1LL", "0x1ull", "-2i":
            self.make(f"local a = '1LL'\nreturn function() return function()\n"
                      f" return {{ {literal} }} end end")
            self.assert_fails("main.lua:3: ", "number")
        self.make("local parts = { 'L', 'return 1L' }\n"
                  "print((load(function() return table.remove(parts) end)))")
        self.assertEqual(self.headless().stdout, "nil\n")

    def test_loaded_code_never_gets_the_globals_of_moth(self):
        for call in "load('return io', 'x', 't', true)", "loadfile('a.lua', 't', 1)":
            self.make(call, {"a.lua": ""})
            self.assert_fails("main.lua:1: ", "the environment")
        self.make("print(load('return io.open', '=[moth] start.lua')(), (pcall(require, 'host')),"
                  " (pcall(require, 'ffi')), ('').dump)")
        self.assertEqual(self.headless().stdout.split(), ["nil", "false", "false", "nil"])

    def test_nothing_leads_to_the_host(self):
        self.make(CRAWLER, {"a.png": solid(RED)})
        self.assertEqual(self.headless().stdout.split(), ["true"])

    def test_files_cannot_name_files_outside(self):
        solid(RED).save(self.folder / "out.png")
        for path in "../out.png", str(self.folder / "out.png"), "link.png":
            self.write({
                "a.tmx": '<map orientation="orthogonal" width="1" height="1" tilewidth="8" '
                         f'tileheight="8"><imagelayer><image source="{path}"/></imagelayer></map>',
                "b.tmx": '<map orientation="orthogonal" width="1" height="1" tilewidth="8" '
                         f'tileheight="8"><tileset firstgid="1" source="{path}"/></map>',
                "a.json": {"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}},
                           "meta": {"image": path}},
                "a.fnt": "info size=8\ncommon lineHeight=8 base=8 scaleW=8 scaleH=8 pages=1\n"
                         f'page id=0 file="{path}"\n'
                         "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 "
                         "page=0\n"})
            if path == "link.png":
                (self.game / path).symlink_to(self.folder / "out.png")
            for call in ("map 'a.tmx'", "map 'b.tmx'", "sheet 'a.json'", "font 'a.fnt'",
                         f"sound '{path}'"):
                with self.subTest(path=path, call=call):
                    self.make("moth." + call)
                    self.assertRegex(self.assert_fails(),
                                     "game's folder|symbolic link|not beside the sheet")

    def test_an_archive_leads_nowhere(self):
        with zipfile.ZipFile(self.folder / "game.zip", "w") as archive:
            archive.writestr("main.lua", "function moth.load(args) dofile(args[1]) end")
            link = zipfile.ZipInfo("link.lua")
            link.create_system, link.external_attr = 3, 0o120777 << 16
            archive.writestr(link, str(self.outside))
        self.assert_fails("link.lua", game="game.zip", words=["--", "link.lua"])
        self.assert_fails("game's folder", game="game.zip", words=["--", "../outside.lua"])

    def test_an_id_cannot_move_the_saves(self):
        for name in "..", "../a", "/a":
            self.make("moth.save.write('a', 1)", id=name)
            self.assert_fails("game.json", "id")

    def test_tests_write_and_remove_nothing_through_links(self):
        away = self.folder / "away"
        (away / "a_test").mkdir(parents=True)
        kept = away / "a_test/shot.actual.png"
        kept.write_text("kept")
        self.make("", {"tests/a_test.lua": SNAPSHOT + """
            test('b', function(t) t:record('tests/golden/a.replay', function() end) end)
            test('c', function(t) t:record('tests/link.replay', function() end) end)
            test('d', function(t) t:record('../away/a.replay', function() end) end)"""})
        (self.game / "tests/golden").symlink_to(away)
        (self.game / "tests/failures").symlink_to(away)
        (self.game / "tests/link.replay").symlink_to(kept)
        output = self.moth("test", "game", "--update", status=1).stdout
        self.assertIn("0 passed, 4 failed", output)
        self.assertIn("tests/golden/a_test/shot.png: a game cannot follow a symbolic link", output)
        self.assertEqual([path for path in away.rglob("*") if path.is_file()], [kept])
        self.assertEqual(kept.read_text(), "kept")


class Trust(Case):
    def test_the_whole_library(self):
        self.make("local f = io.open('note', 'w') f:write(os.getenv('XDG_DATA_HOME')) f:close()\n"
                  "print(load(string.dump(function() return 7 end))(),"
                  " debug.getinfo(1).currentline, not jit or require('ffi').sizeof('int') == 4)")
        self.assertEqual(self.headless("--trust").stdout.split(), ["7", "2", "true"])
        self.assertEqual((self.folder / "note").read_text(), self.environment["XDG_DATA_HOME"])

    def test_c_modules(self):
        with open(os.environ["NATIVE_MODULE"], "rb") as module:
            self.make("print(require 'lib.native')", {"lib/native.so": module.read()})
        self.assertEqual(self.headless("--trust").stdout, "from C\n")
        self.assert_fails("the game has no")

    def test_in_tests(self):
        self.make("", {"tests/a_test.lua": "test('a', function(t) t:restart() t:ok(io.open) end)"})
        self.moth("test", "game", "--trust")
        self.moth("test", "game", status=1)

    def test_a_game_cannot_ask_for_it(self):
        self.make("", trust=True)
        self.assert_fails("game.json", "trust")
        self.make("print(io.open)")
        self.assertEqual(self.headless("--", "--trust").stdout, "nil\n")
