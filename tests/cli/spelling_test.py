"""A misspelt name gets the right one suggested, and a name that is only absent gets nothing."""
from api import make_sample_game
from support import RED, Case, is_luajit, solid

ERRORS = {
    "moth.spwan {}": "moth.spawn",
    "mtoh.spawn {}": "moth",
    "moth.gxf.rect(0, 0, 1, 1)": "moth.gfx",
    "function moth.draw() moth.gfx.rectangle(0, 0, 1, 1) end": "moth.gfx.rect",
    "local input = moth.input\nfunction moth.update() return input.presed 'a' end": "input.pressed",
    "local sound = moth.sound 'flat.wav'\r\nsound:paly()": "sound:play",
    "moth.sound('flat.wav'):paly()": "play",
    "moth.sound 'flat.wav'\n  :paly()": "play",
    "local voice = moth.sound('flat.wav'):play()\nvoice:sotp()": "voice:stop",
    "moth.camera:folow()": "moth.camera:follow",
    "print(moth.widht / 2)": "moth.width",
    "print('a' .. moth.heigth)": "moth.height",
    "moth.canvas(moth.widht, 1)": "moth.width",
    "moth.start(function() moth.wait() moth.wiat(1) end)": "moth.wait",
    "local Hero = moth.kind { speed = 1 }\nfunction Hero:init() self.x = self.sped * 2 end\n"
    "moth.spawn(Hero)": "self.speed",
    "local sheet = moth.sheet 'strip.json'\nprint(sheet.animations.foward.duration)":
        "sheet.animations.forward",
    "moth.sheet('strip.json'):animation 'foward'": '"forward"',
    "moth.sheet('strip.json'):frame 'iu'": '"ui"',
    "local floor = moth.map('room.tmx'):layer 'flor'\nfloor:get(0, 0)": '"floor"',
    "moth.map('room.tmx'):layer('flor').visible = false": '"floor"',
    "moth.spawn { map = moth.map 'room.tmx', map_layer = 'flor' }": '"floor"',
    "moth.spawn { blend = 'additive' }": None,
    "moth.spawn { blend = 'multipy' }": '"multiply"',
    "moth.spawn { text = 'a', align = 'centre' }": '"center"',
    "moth.image('sheet.png', { filter = 'neareast' })": '"nearest"',
    "function moth.draw() moth.gfx.sprite('sheet.png', 0, 0, { colour = 0 }) end": '"color"',
    "function moth.draw() moth.gfx.text('a', 0, 0, { algin = 'left' }) end": '"align"',
    "moth.image 'sheeet.png'": "sheet.png",
    "moth.image 'atr/hreo.png'": "art/hero.png",
    "moth.sound 'flat.ogg'": "flat.wav",
    "moth.image 'art/dog.png'": None,
    "require 'valeus'": "values.lua",
    "moth.graphics.draw()": "moth.gfx.sprite",
    "moth.gfx.print 'a'": "moth.gfx.text",
    "moth.gfx.cirlce()": "moth.gfx.circle",
    "moth.zebra()": None,
    "local hero = moth.spawn { vx = 1 }\nhero.y = hero.y + hero.vy": None,
    "local a = {}\nprint(a.b.c) -- moth.spwan": None,
    "local sly = setmetatable({}, { __index = function() print('indexed') end })\nsly.go()": None,
}


class Errors(Case):
    def test_names_in_a_game(self):
        make_sample_game(self, "api_test.lua")
        for source, meant in ERRORS.items():
            with self.subTest(source):
                self.write({"main.lua": source, "art/hero.png": solid(RED)})
                done = self.headless(status=1, frames=2)
                self.assertLessEqual(done.stdout.count("indexed"), 1)
                self.assertNotIn(".lua:-1", done.stderr)
                hints = done.stderr.splitlines()[0].split("; did you mean ")[1:]
                self.assertEqual(hints, [meant + "?"] if meant else [], done.stderr)

    def test_an_absent_name_is_nil(self):
        self.make("print(moth.spwan, moth.gfx.rectangle, moth.camera.folow, love)")
        done = self.headless()
        self.assertEqual((done.stdout, done.stderr), ("nil\tnil\tnil\tnil\n", ""))

    def test_a_method_of_a_test(self):
        self.make("", {"tests/a_test.lua": "test('a', function(t) t:snapshoot 'a' end)"})
        self.assertIn("; did you mean t:snapshot?", self.moth("test", "game", status=1).stdout)

    def test_a_game_from_love(self):
        for source, part in {
            "function love.draw()\nend": "for love.draw it has moth.draw",
            "love.graphics.rectangle('fill', 0, 0, 1, 1)": "it has moth.gfx.rect",
            "function love.keypressed(key) end": "it has moth.input.pressed",
            "love.thread.newThread()": "this is Moth",
        }.items():
            self.make(source)
            self.assert_fails("main.lua:1:", part)

    def test_what_needs_trust(self):
        names = {"io.open 'a'": "io.open", "os.getenv 'A'": "os.getenv",
                 "debug.getinfo(1)": "debug.getinfo"}
        if is_luajit():
            names |= {"print(bit.band(1, 2))": "bit", "require 'bit'": "bit",
                      "require 'ffi'": "ffi", "ffi.cdef ''": "ffi", "setfenv(1, {})": "setfenv"}
        for source, name in names.items():
            self.make(source)
            self.assert_fails("main.lua:1:", name + " needs --trust")

    def test_the_command_line(self):
        self.make("")
        for words, meant in {"tset game": "`moth test`", "inof": "`moth info`",
                             "game --backend vulcan": "vulkan", "--verison": "--version"}.items():
            self.assertIn(f"did you mean {meant}?", self.moth(*words.split(), status=2).stderr)
        self.game.rename(self.folder / "tset")
        self.headless(game="tset")

    def test_a_bad_key_is_an_error_in_any_call_of_a_frame(self):
        main = """
            function moth.draw()
              for i = 1, 3000 do
                moth.gfx.%s("a.png", -99, 0, i == %d and { aplha = 1 } or { alpha = 1 })
              end
            end"""
        said = 'main.lua:4: moth.gfx.%s has no option "aplha"; did you mean "alpha"?'
        files = {"a.png": solid(RED), "tests/a_test.lua": "test('a', function() end)"}
        for name, call, frames in ("text", 101, 1), ("sprite", 2000, 1), ("sprite", 2777, 127):
            self.make(main % (name, call), files)
            self.assertIn(said % name, self.headless(frames=frames, status=1).stderr)
        self.assertIn(said % "sprite", self.moth("test", "game", status=1).stdout)

    def test_an_object_may_stand_for_the_fields(self):
        self.make("""moth.spawn { hp = 1, draw = function(it)
            moth.gfx.text("a", 0, 0, it)
            moth.gfx.text("a", 0, 0, { x = 0, life = 2 })
        end }""")
        self.headless()


class Modules(Case):
    def test_the_name_of_the_file(self):
        self.make('require "lib/hero.lua"', {"lib/hero.lua": ""})
        self.assert_fails('did you mean require "lib/hero"?')


class Callbacks(Case):
    def warnings(self, source):
        self.make(source)
        return self.headless(frames=2).stderr.splitlines()

    def test_of_the_game(self):
        for name, part in {"udpate": "did you mean moth.update?", "Draw": "mean moth.draw?",
                           "lateUpdate": "moth.late_update?", "quit": "mean moth.quitting?",
                           "keypressed": "ask moth.input.pressed"}.items():
            [warning] = self.warnings(f"\nfunction moth.{name}() end")
            self.assertIn(f"main.lua:2: Moth never calls moth.{name}", warning)
            self.assertIn(part, warning)

    def test_of_a_setting(self):
        self.make("""moth.camera.Zoom, moth.camera.room, moth.timer = 2, 1, 1
                     function moth.update() moth.timescale = 0.5 end""")
        self.assertEqual(self.headless(frames=100).stderr.splitlines(), [
            "moth: Moth never reads moth.camera.Zoom; did you mean moth.camera.zoom?",
            "moth: Moth never reads moth.timescale; did you mean moth.time_scale?"])

    def test_of_a_kind_once(self):
        self.assertEqual(self.warnings("""
            local Base = moth.kind {}
            function Base:upate() end
            function moth.update() moth.spawn(moth.kind(Base, {})) end"""),
                         ["moth: main.lua:3: Moth never calls upate; did you mean update?"])

    def test_names_that_are_words_pass(self):
        self.assertEqual(self.warnings("""
            local Hero, Other = moth.kind {}, moth.kind { update = print, Update = function() end }
            for name in ("drag unit destroy updated drawn _update exit"):gmatch "%S+" do
              Hero[name] = function() end
            end
            function moth.loaded() end
            moth.spawn(Hero) moth.spawn(Other)"""), [])
