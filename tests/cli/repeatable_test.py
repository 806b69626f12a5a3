"""A run with a seed is the same every time."""
from support import ROOT, Case

WALKER = """
local things = { [true] = 1, [false] = 2, [2.5] = 3, [-1] = 4 }
local sum, count = 0, 4
function moth.update()
  for _, key in ipairs { "key" .. count, {}, function() return count end, moth.spawn {},
                         coroutine.create(function() end) } do
    count = count + 1
    things[key] = count
  end
  local list = {}
  for key, value in pairs(things) do
    sum = (sum * 31 + value * math.random(1000)) % 1000003
    list[#list + 1] = value
    if math.random() < 0.02 then things[key] = nil end
  end
  table.sort(list, function(a, b) return a % 3 < b % 3 end)
  sum = sum + list[math.random(#list)] + select(2, next(things))
  if math.random() < 0.1 then collectgarbage() end
end
function moth.draw() math.random() end
function moth.quitting() print(sum, things) end
"""


class Repeatable(Case):
    def test_walking_tables_ends_the_same_in_twenty_processes(self):
        self.make(WALKER)
        endings = {self.headless("--seed", 5, frames=80).stdout for _ in range(20)}
        self.assertEqual(len(endings), 1, endings)
        self.assertNotIn(self.headless("--seed", 6, frames=80).stdout, endings)

    def test_cached_assets_do_not_show_when_garbage_was_collected(self):
        files = {name: (ROOT / "tests/scenes" / folder / name).read_bytes() for folder, name in (
            ("sheets", "strip.json"), ("sheets", "strip.png"), ("sound", "flat.wav"))}
        self.make("""
            local function assets()
              local sheet = moth.sheet "strip.json"
              return { [moth.image "strip.png"] = "image", [moth.sound "flat.wav"] = "sound",
                       [moth.font(nil, 31)] = "font", [sheet] = "sheet",
                       [sheet.frames[2]] = "frame" }
            end
            function moth.load(arguments)
              collectgarbage "stop"
              for asset in pairs(assets()) do tostring(asset) end
              local own = {}
              for _ = 1, tonumber(arguments[1]) do collectgarbage() end
              local all = assets()
              all[own] = "own"
              for asset, name in pairs(all) do print(name, asset) end
            end""", files)
        kept, collected = (self.headless("--seed", 1, "--", count).stdout for count in (0, 4))
        self.assertEqual(kept, collected)
        self.assertEqual(len({line.split()[-1] for line in kept.splitlines()}), 6)

    def test_format_shows_numbers_for_addresses(self):
        self.make("""local a, b = {}, setmetatable({}, { __tostring = function() return "b" end })
                     print(("%d%% %s %12p %s %p %p|%.5s"):format(5, a, a, b, b, "c", print))
                     print(a, ("%s %s"):format(1, "d"))
                     print(("%d"):format(a))""")
        done = self.headless("--seed", 1, status=1)
        self.assertEqual(done.stdout, "5% table: 0x00000001   0x00000001 b 0x00000002 "
                                      "0x00000003|funct\ntable: 0x00000001\t1 d\n")
        self.assertRegex(done.stderr, "moth: main.lua:4: bad argument")

    def test_what_a_draw_callback_reads_does_not_change_the_order_of_keys(self):
        files = {name: (ROOT / "tests/scenes/sheets" / name).read_bytes()
                 for name in ("strip.json", "strip.png")}
        main = """
            local map = moth.map { columns = 1, rows = 1, tile_width = 2,
                                   tilesets = { "strip.png" } }
            local sheet, A, B = moth.sheet "strip.json", moth.kind {}, moth.kind {}
            local a, b, askers = moth.spawn(A), moth.spawn(B), {}
            for source in ([[map:tile(1) map:tile(2) map:tile(3).image map:tile(3).properties
                map:tile(3) moth.objects(A) moth.objects(B) moth.objects() moth.playback(a)
                moth.playback(b) moth.bus"a" moth.bus"b" sheet:animation() sheet:slice("hand",2)
                sheet:slice("hand",3)]]):gmatch "%%S+" do
              local ask = load("local map, sheet, A, B, a, b = ... return " .. source)
              askers[#askers + 1] = function() return ask(map, sheet, A, B, a, b) end
            end
            function moth.draw() for i = %s, 1, -1 do askers[i]() end end
            function moth.update()
              if moth.stats().ticks < 2 then return end
              local keys = {}
              for i, ask in ipairs(askers) do keys[{}], keys[ask()] = -i, i end
              for _, i in pairs(keys) do io.write(i, " ") end
            end"""
        orders = []
        for count in "0", "#askers":
            self.make(main % count, files)
            orders.append(self.headless("--seed", 1, frames=2).stdout.split())
        self.assertEqual(len(orders[0]), 30)
        self.assertEqual(*orders)

    def test_runs_without_a_seed_differ(self):
        self.make("print(math.random())")
        self.assertNotEqual(self.headless().stdout, self.headless().stdout)

    def test_clocks_tell_game_time_in_utc(self):
        self.environment["TZ"] = "JST-9"
        self.make("""function moth.quitting()
                       print(os.clock() == 2.5, os.time(), os.date('%Y-%m-%d %H:%M:%S'))
                     end""")
        self.assertEqual(self.headless("--seed", 0, frames=150).stdout,
                         "true\t946684802\t2000-01-01 00:00:02\n")

    def test_squares_are_the_same_compiled_and_interpreted(self):
        # Each chunk is new, so it never gets hot; the loop around it does.
        self.make("""local wrong = 0
                     for _ = 1, 20000 do
                       local x = math.random() * 1000
                       if load("local x = ... return x ^ 2")(x) ~= x * x then wrong = wrong + 1 end
                     end
                     for _ = 1, 20000 do
                       local x = math.random() * 1000
                       if x ^ 2 ~= x * x then wrong = wrong + 1 end
                     end
                     print(wrong, 2 ^ 10 == 1024)""")
        self.assertEqual(self.headless("--seed", 1).stdout, "0\ttrue\n")
