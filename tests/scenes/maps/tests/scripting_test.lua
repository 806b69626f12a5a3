local stage = require "stage"

local function fails(t, expected, call, ...)
  local ok, message = pcall(call, ...)
  t:ok(not ok and message:find(expected, 1, true), tostring(message))
end

test("a map tells its size, layers and objects", function(t)
  local map = moth.map "room.tmx"
  t:equal({ map.width, map.height, map.columns, map.rows, map.background }, { 32, 16, 4, 2, { 1, 0, 0, 1 } })
  t:ok(map:layer("hills").group == map:layer "far" and map:layer "missing" == nil)
  t:equal({ #map.layers, #map.objects, map:layer("far").type }, { 4, 3, "group" })
  local box = map:object "box"
  t:equal({ box.x, box.y, box.class, box.tile, box.flip_x, box.shape }, { 62, 44, "crate", 4, true, "tile" })
  t:equal(box.properties, { weight = 5, solid = true })
  t:ok(map:object(2).name == "start" and box.layer == map:layer "things")
end)

test("a tile has a class, properties, shapes and an image", function(t)
  local map = moth.map "room.tmx"
  local tile = map:tile(4)
  t:equal({ tile.class, tile.properties, tile.tileset.name }, { "crate", { weight = 3, solid = true }, "sheet" })
  t:equal({ tile.shapes[1].y, tile.shapes[1].points[2] }, { 8, { x = 8, y = -8 } })
  t:ok(map:tile(0) == nil and map:tile(5) == nil)
  moth.spawn { image = map:tile(3).image, x = 20, y = 20 }
  t:equal(stage.place_of(t, 0x0000ff), { 16, 16, 8, 8 })
end)

test("each load is a fresh copy", function(t)
  moth.map("room.tmx"):layer("floor"):set(0, 0, 3)
  t:equal(moth.map("room.tmx"):layer("floor"):get(0, 0), 1)
end)

test("a map that nothing else refers to is freed, though its own layer does", function(t)
  local seen = setmetatable({}, { __mode = "v" })
  coroutine.wrap(function()
    local map = moth.map "room.tmx"
    seen[1], map.layers[1].owner = map, map
  end)()
  collectgarbage()
  t:equal(seen[1], nil)
end)

test("cells hold what was last put into them", function(t)
  local layer, expected = moth.map({ tile_width = 8, tilesets = { "sheet.png" } }).layers[1], {}
  for _ = 1, 5000 do
    local column, row, id = math.random(-40, 40), math.random(-40, 40), math.random(0, 4)
    layer:set(column, row, id)
    expected[column .. " " .. row] = id
  end
  for column = -41, 41 do
    for row = -41, 41 do
      t:equal(layer:get(column, row), expected[column .. " " .. row] or 0)
    end
  end
  t:equal(layer:get(2 ^ 32, -1e300), 0)
end)

-- Stretched so that its cells are regular, a lattice gives each point to the nearest middle.
local LATTICES = {
  { orientation = "orthogonal", stretch = 2 },
  { orientation = "isometric", stretch = 2 },
  { orientation = "staggered", stretch = 2 },
  { orientation = "staggered", stagger_axis = "x", stagger_index = "even", stretch = 2 },
  { orientation = "hexagonal", hex_side = 4, stagger_index = "even", stretch = 4 / math.sqrt(3) },
  { orientation = "hexagonal", hex_side = 8, stagger_axis = "x", stretch = math.sqrt(3) },
}

test("a point is in the cell whose middle is nearest", function(t)
  for _, lattice in ipairs(LATTICES) do
    local stretch = lattice.stretch
    lattice.stretch, lattice.tile_width, lattice.tile_height, lattice.tilesets = nil, 16, 8, { "sheet.tsx" }
    local map = moth.map(lattice)
    for _ = 1, 200 do
      local x, y = math.random() * 200 - 100, math.random() * 200 - 100
      local function distance(column, row)
        local middle_x, middle_y = map:to_pixel(column, row)
        return (middle_x - x) ^ 2 + ((middle_y - y) * stretch) ^ 2
      end
      local column, row = map:to_cell(x, y)
      for i = 0, 24 do
        t:ok(distance(column, row) <= distance(column + i % 5 - 2, row + math.floor(i / 5) - 2), lattice.orientation)
      end
    end
  end
end)

test("a layer's cells include its offsets", function(t)
  local hills = moth.map("room.tmx"):layer "hills"
  t:equal({ hills:to_pixel(1, 0) }, { 22, 24 })
  hills.offset_y = 0
  t:equal({ hills:to_cell(9, 9) }, { -1, 1 })
end)

test("a spawned tile object looks as it did in the map", function(t)
  local map = moth.map("room.tmx", { filter = "nearest" })
  moth.spawn { map = map }
  local before = t:picture()
  t:equal(stage.place_of(t, 0x0000ff), { 62, 52, 12, 8 })
  local box = map:spawn({ crate = true })[1]
  t:ok(t:picture() == before)
  moth.destroy(box)
  t:equal(stage.find(t, 0x0000ff), 0)
  map:show(map:object "box", true)
  t:ok(t:picture() == before)
end)

test("objects become kinds by class or name, with their properties", function(t)
  local Hero, Crate, root = moth.kind {}, moth.kind { image = "white.png" }, moth.spawn {}
  local spawned = moth.map("room.tmx"):spawn({
    hero = Hero,
    box = Crate,
    ["*"] = function(fields, object)
      return object.name .. " " .. fields.width
    end,
  }, { parent = root })
  local crate, hero = moth.objects(Crate)[1], moth.objects(Hero)[1]
  t:ok(spawned[1] == crate and spawned[2] == hero and hero.parent == root)
  t:equal({ crate.weight, crate.image, hero.x, hero.y, spawned[3] }, { 5, "white.png", 7, 10, "exit 12" })
end)

test("mistakes are named", function(t)
  local map = moth.map "room.tmx"
  local floor = map:layer "floor"
  fails(t, "the path is 3", moth.map, 3)
  fails(t, 'did you mean "parallax"', moth.map, "room.tmx", { paralax = false })
  fails(t, "only LDtk projects and Tiled worlds have levels", moth.map, "room.tmx", { level = 1 })
  fails(t, "moth.map: rows is nil", moth.map, { columns = 1, tile_width = 8 })
  fails(t, "gone.png", moth.map, { tile_width = 8, tilesets = { "gone.png" } })
  fails(t, "the path of its file", moth.map, { tile_width = 8, tilesets = { moth.image("tiles.png") } })
  fails(t, "column 4, row 0 is outside the layer", floor.set, floor, 4, 0, 1)
  fails(t, "the map has no tile 5", floor.set, floor, 0, 0, 5)
  fails(t, "layer:set: flips", floor.set, floor, 0, 0, 1, "z")
  fails(t, "the row is NaN", floor.get, floor, 0, 0 / 0)
  fails(t, "a layer of tiles", floor.get, map:layer "things", 0, 0)
  fails(t, "an IntGrid layer", floor.set_value, floor, 0, 0, 1)
  fails(t, "layer:fill: rows", floor.fill, floor, 0, 0, 1e6, 1e6, 1)
  fails(t, "call it with a colon", map.tile, 1)
  fails(t, "the entry hero", map.spawn, map, { hero = 1 })
  fails(t, "the field map of", moth.spawn, { map = "room.tmx" })
  fails(t, '"floor", "hills" or "things"', moth.spawn, { map = map, map_layer = "flor" })
  fails(t, "layer.alpha", function()
    floor.alpha = "half"
  end)
end)
