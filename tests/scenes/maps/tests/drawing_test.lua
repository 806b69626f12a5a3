local stage = require "stage"
local color, place_of = stage.color, stage.place_of
local RED, GREEN, BLUE = 0xff0000, 0x00ff00, 0x0000ff

local function new_map(fields)
  local description = { columns = 8, rows = 8, tile_width = 8, tilesets = { "sheet.png" } }
  for name, value in pairs(fields or {}) do
    description[name] = value
  end
  local map = moth.map(description, { filter = "nearest" })
  return map, map.layers[1]
end

local LETTERS = { ff0000 = "R", ["00ff00"] = "G", ["0000ff"] = "B", ffffff = "W" }

local function corners(t, left, top)
  local found = ""
  for _, at in ipairs { { 2, 2 }, { 5, 2 }, { 2, 5 }, { 5, 5 } } do
    found = found .. (LETTERS[color(t, left + at[1], top + at[2])] or "?")
  end
  return found
end

test("a tile is right in all eight flips, with ids above 2^31", function(t)
  local loaded, made, layer = moth.map "flips.tmj", new_map()
  moth.spawn { map = loaded }
  moth.spawn { map = made, y = 20 }
  local names = { "", "x", "y", "xy", "d", "xd", "yd", "xyd" }
  for i, expected in ipairs { "RGBW", "GRWB", "BWRG", "WBGR", "RBGW", "BRWG", "GWRB", "WGBR" } do
    layer:set(i - 1, 0, 4, names[i])
    t:equal({ loaded.layers[1]:get(i - 1, 0) }, { 4, names[i] })
    t:equal({ corners(t, 8 * (i - 1), 0), corners(t, 8 * (i - 1), 20) }, { expected, expected })
  end
end)

test("hexagonal tiles turn clockwise by sixths", function(t)
  local map, layer = new_map { orientation = "hexagonal", hex_side = 4 }
  moth.spawn { map = map, scale = 10 }
  for sixths, flips in ipairs { "d", "r", "dr", "xyd", "xyr" } do
    layer:set(0, 0, 4, flips)
    local angle = sixths * math.pi / 3 - 3 * math.pi / 4
    t:equal(color(t, math.floor(40 + 25 * math.cos(angle)), math.floor(40 + 25 * math.sin(angle))), "ff0000")
  end
end)

for _, case in ipairs { { "linear", 0 }, { "nearest", 0 }, { "linear", 0.3 } } do
  test(("there are no seams: %s, turned by %g"):format(case[1], case[2]), function(t)
    stage.check_map_seams(t, case[1], case[2])
  end)
end

test("the object places, scales, tints and fades the map", function(t)
  local map, layer = new_map()
  layer:set(1, 2, 4)
  local object = moth.spawn { map = map, x = 10, y = 5, scale = 2 }
  t:equal(place_of(t, RED), { 26, 37, 8, 8 })
  t:equal({ moth.bounds(object) }, { 10, 5, 128, 128 })
  t:ok(moth.pick(12, 7) == object)
  object.scale, object.origin_x, object.x = 1, 0.5, 40
  t:equal(place_of(t, RED), { 16, 21, 4, 4 })
  object.color, object.alpha, layer.color, layer.alpha = 0xff00ff, 0.8, 0x00ffff, 0.5
  t:equal(color(t, 22, 27), "000066")
  object.map = nil
  t:equal(color(t, 22, 27), "000000")
end)

test("an object shows one layer or group, even a hidden one", function(t)
  local map = moth.map "room.tmx"
  map:layer("things").visible = false
  local object = moth.spawn { map = map }
  local function counts()
    return { (stage.find(t, RED)), (stage.find(t, GREEN)) }
  end
  t:equal(counts(), { 64, 64 })
  map:layer("far").visible = false
  t:equal(counts(), { 64, 0 })
  for _, name in ipairs { "far", "hills", 3, map.layers[2] } do
    object.map_layer = name
    t:equal(counts(), { 0, 64 })
  end
end)

test("parallax multiplies through groups and rests opposite its origin", function(t)
  local object = moth.spawn { map = moth.map "room.tmx", map_layer = "hills" }
  t:equal(place_of(t, GREEN), { 18, 20, 8, 8 })
  moth.camera.x, moth.camera.y = 64 + 8, 48 + 8
  t:equal(place_of(t, GREEN), { 16, 12, 8, 8 })
  object.map = moth.map("room.tmx", { parallax = false })
  t:equal(place_of(t, GREEN), { 10, 12, 8, 8 })
end)

test("animated tiles follow ticks and pause with their object", function(t)
  local tiles = { [4] = { frames = { 1, 2, 3 }, duration = 0.1 } }
  local map, layer = new_map { tilesets = { { image = "sheet.png", tiles = tiles } } }
  layer:set(0, 0, 4)
  local object = moth.spawn { map = map, static = true }
  for tick = 0, 40 do
    t:equal(LETTERS[color(t, 4, 4)], ("RGB"):sub(math.floor(tick / 6) % 3 + 1):sub(1, 1))
    t:step(1)
  end
  object.paused = true
  moth.teleport(object)
  t:step(6)
  t:equal(color(t, 4, 4), "ff0000")
end)

test("one layer sorts row by row among objects sorted by y", function(t)
  local map, layer = new_map()
  layer:fill(0, 0, 8, 8, 2)
  moth.layer(0, { sort = "y" })
  stage.box(8, 38, 8, 30, RED, { origin_y = 0.5 })
  local object = moth.spawn { map = map, map_layer = "tiles", y = 10 }
  t:equal(place_of(t, RED), { 8, 23, 8, 11 }) -- down to the row in which it stands
  object.map_layer = nil
  t:equal(place_of(t, RED), { 8, 23, 8, 30 })
end)

test("what is in view is drawn, whatever the camera does", function(t)
  for _, orientation in ipairs { "orthogonal", "isometric", "staggered", "hexagonal" } do
    for _, axis in ipairs { "x", "y" } do
      local map = moth.map {
        tile_width = 6,
        tile_height = 4,
        orientation = orientation,
        stagger_axis = axis,
        hex_side = 2,
        tilesets = { "sheet.tsx" },
      }
      map.layers[1]:fill(-80, -80, 160, 160, 2)
      local object = moth.spawn { map = map }
      for _ = 1, 4 do
        moth.camera.x, moth.camera.y = math.random() * 60 - 30, math.random() * 40 - 20
        moth.camera.rotation, moth.camera.zoom = math.random() * 6, 1 + math.random() * 3
        t:equal(stage.find(t, GREEN), moth.width * moth.height)
      end
      moth.destroy(object)
    end
  end
end)

test("a large map queues only the tiles in view", function(t)
  local map, layer = new_map { columns = 4096, rows = 4096 }
  layer:fill(2000, 2000, 100, 100, 3)
  moth.spawn { map = map, x = -2040 * 8, y = -2040 * 8 }
  t:equal(stage.find(t, BLUE), moth.width * moth.height)
  t:equal({ moth.stats().sprites, moth.stats().draw_calls }, { 16 * 12, 1 })
end)

test("a shown map outlives the script's hold on it", function(t)
  local object = moth.spawn { map = moth.map "flips.tmj", static = true }
  object.map = nil
  collectgarbage()
  collectgarbage()
  t:equal(corners(t, 0, 0), "RGBW")
end)
