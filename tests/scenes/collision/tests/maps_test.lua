local bodies = require "bodies"
local spawn, hero, query = bodies.spawn, bodies.hero, moth.query

local SOLID, ONE_WAY, SLOPE, GENTLE, HOOK, STOOL, GHOST, ROOF, HOT = 1, 2, 3, 4, 5, 6, 7, 8, 9

local function new_map(more)
  local description = more or {}
  description.tile_width, description.layers, description.tilesets = 16, { "ground", "decor" }, { "shapes.tsx" }
  local map = moth.map(description)
  return map, map:layer "ground"
end

local function level(options, fields)
  local map, ground = new_map()
  fields = fields or {}
  fields.map, fields.body = map, moth.body(options)
  return ground, moth.spawn(fields)
end

-- Where a ray from above first hits.
local function top_at(x)
  return (select(3, query.ray(x, -64, x, 64))) or false
end

local function is_solid(x, y)
  return #query.point(x, y) > 0
end

test("the file's marks and shapes make solids", function(t)
  local ground = level()
  for id = SOLID, HOT do
    ground:set(id * 2, 0, id)
  end
  for id, top in ipairs { 0, 0, 12, 14, 0, -40, false, 12, false } do
    t:near({ top_at(id * 32 + 4) }, { top }, 1e-9, "tile " .. id)
  end
  t:equal({ top_at(HOOK * 32 + 8), is_solid(GHOST * 32 + 8, 8) }, { 10, false })
  t:equal(query.ray(ONE_WAY * 32 + 4, 30, ONE_WAY * 32 + 4, -30), nil)
  t:near(select(3, query.ray(STOOL * 32 + 8, 0, STOOL * 32 + 8, 30)), 8)
  t:equal(query.ray(STOOL * 32 + 8, 0, STOOL * 32 + 8, -90), nil)
end)

test("shapes and slopes follow all eight flips", function(t)
  local ground = level()
  local inside = {
    [HOOK] = function(x, y) return x > 1 and x < 12 and y < 14 and (x < 5 or y > 10) end,
    [GENTLE] = function(x, y) return y > 16 - x / 2 end,
  }
  for id, is_inside in pairs(inside) do
    for _, flips in ipairs { "", "x", "y", "xy", "d", "xd", "yd", "xyd" } do
      ground:set(-1, 2, id, flips)
      for _ = 1, 200 do
        local x, y = math.random() * 16, math.random() * 16
        local u, v = flips:find "x" and 16 - x or x, flips:find "y" and 16 - y or y
        if flips:find "d" then
          u, v = v, u
        end
        t:equal(is_solid(x - 16, y + 32), is_inside(u, v), flips)
      end
    end
  end
end)

test("the game's table chooses by id, class and property", function(t)
  local tiles = { [SOLID] = false, hook = "slope_down", hot = { left = 0.25, right = 0.25 }, ["*"] = true }
  local ground, object = level { tiles = tiles }
  for id = SOLID, HOT do
    ground:set(id * 2, 0, id)
  end
  for id, top in ipairs { false, 0, 0, 0, 4, -40, 0, 12, 12 } do
    t:near({ top_at(id * 32 + 4) }, { top }, 1e-9, "tile " .. id)
  end
  object.body = moth.body { tiles = true, map_layer = "decor" }
  object.map:layer("decor"):set(0, 0, HOT)
  t:step()
  t:equal({ top_at(4), top_at(68) }, { 0, false })
  t:fails(function() moth.body { tiles = { [3] = "steep" } } end, "tiles[3]")
  t:fails(function() level { map_layer = "walls" } end, '"decor" or "ground"')
  t:fails(function() level { enter = print } end, "a map cannot")
end)

test("IntGrid values are chosen by name or number", function(t)
  local map = moth.map "cave.ldtk"
  local cave = moth.spawn { map = map, body = moth.body() }
  t:near({ top_at(2), top_at(10), top_at(18), top_at(26) }, { 0, false, 2, false })
  map:layer("Rock"):set_value(3, 0, 1)
  t:equal(top_at(26), 0)
  cave.body = moth.body { tiles = { lava = true, [3] = "slope_up" } }
  t:step()
  t:near({ top_at(2), top_at(10), top_at(18), top_at(26) }, { false, 0, 6, false })
end)

test("a hit names its cell, and a changed cell counts at once", function(t)
  local ground, object = level()
  ground:set(3, -2, SOLID)
  local player = hero(56, 20)
  local hit = moth.move(player, 0, -30)
  t:ok(hit.ceiling == object)
  t:equal({ player.y, hit.column, hit.row }, { 0, 3, -2 })
  ground:set(hit.column, hit.row, 0)
  t:equal(moth.move(player, 0, -30).ceiling, false)
end)

test("every cell of every kind of grid is solid where the map says it is", function(t)
  for _, grid in ipairs {
    {},
    { orientation = "isometric", tile_height = 8 },
    { orientation = "staggered", tile_height = 8, stagger_axis = "x" },
    { orientation = "hexagonal", hex_side = 6, stagger_index = "even" },
    { orientation = "hexagonal", hex_side = 8, stagger_axis = "x" },
  } do
    local map, ground = new_map(grid)
    local object = moth.spawn { map = map, body = moth.body(), x = 30, y = -9, rotation = 0.4, scale_x = -1.5 }
    ground.offset_x = 5
    for _ = 1, 900 do
      ground:set(math.random(-20, 20), math.random(-20, 20), SOLID)
    end
    for _ = 1, 500 do
      local x, y = math.random() * 200 - 100, math.random() * 200 - 100
      t:equal(is_solid(x, y), ground:get(ground:to_cell(moth.to_local(object, x, y))) == SOLID, map.orientation)
    end
    moth.destroy(object)
  end
end)

-- Flat, up two steep tiles, flat, down two, flat, and a gentle hill. Returns the surface's y.
local function hills(ground, first)
  ground:fill(first - 20, 0, 60, 1, SOLID)
  ground:fill(first + 3, -1, 4, 1, SOLID)
  ground:fill(first + 4, -2, 2, 1, SOLID)
  for _, cell in ipairs { { 2, -1, SLOPE }, { 3, -2, SLOPE }, { 6, -2, SLOPE, "x" }, { 7, -1, SLOPE, "x" },
    { 10, -1, GENTLE }, { 11, -1, GENTLE, "x" } } do
    ground:set(first + cell[1], cell[2], cell[3], cell[4])
  end
  return function(x)
    x = x - first * 16
    return -math.max(0, math.min(32, 54 - math.abs(x - 80)), math.min(8, 11 - math.abs(x - 176) / 2))
  end
end

test("a platformer keeps to hills at its own speed, both ways", function(t)
  local ground = level()
  for _, first in ipairs { 0, 62500 } do
    local surface = hills(ground, first)
    for _, speed in ipairs { 0.25, 0.3, 1, 2, 3.7, 8, 20, 25, 47, 110, 220, -0.3, -1, -5.1, -16, -33, -73 } do
      local x = first * 16 + (speed > 0 and 0 or 220)
      local player = hero(x, 0)
      moth.move(player, 0, 1)
      for i = 1, math.floor(220 / math.abs(speed)) do
        local hit = moth.move(player, speed, i % 2 * 0.25)
        t:ok(hit.floor and not hit.wall, ("speed %g, step %d"):format(speed, i))
        t:near({ player.x, player.y }, { x + i * speed, surface(x + i * speed) }, 1e-3)
      end
      moth.destroy(player)
    end
  end
end)

test("a platformer keeps to a sharp crest, a dip and a low tunnel at any speed", function(t)
  local ground = level()
  ground:fill(-30, 0, 80, 1, SOLID)
  -- A peak, a step up and down again, and a roof that leaves little room beside the peak.
  for _, cell in ipairs { { 5, -1, SLOPE }, { 6, -1, SLOPE, "x" }, { 7, -3, SOLID }, { 8, -2, SOLID },
    { 12, -1, SLOPE }, { 13, -1, SOLID }, { 14, -1, SOLID }, { 15, -1, SLOPE, "x" } } do
    ground:set(cell[1], cell[2], cell[3], cell[4])
  end
  for _, speed in ipairs { 7, 16, 20, 25, 64, 150, 400, -20, -90 } do
    for phase = 0, 15 do
      local x = (speed > 0 and 20 or 300) + 2 * phase
      local player = spawn(x, 0, { width = 12, height = 10, y = -5, platformer = true })
      moth.move(player, 0, 1)
      for i = 1, math.ceil(280 / math.abs(speed)) do
        local hit, at = moth.move(player, speed, 0.25), x + i * speed
        local height = math.min(16, math.max(0, 22 - math.abs(at - 96), 38 - math.abs(at - 224)))
        t:ok(hit.floor and not hit.wall and not hit.ceiling, ("speed %g at %g"):format(speed, at))
        t:near({ player.x, player.y }, { at, -height }, 1e-3)
      end
      moth.destroy(player)
    end
  end
end)

test("a round platformer crosses the hills too", function(t)
  hills(level(), 0)
  for _, speed in ipairs { 0.5, 2, 4.4, 20, 55, 220 } do
    local ball = spawn(0, -6, { radius = 6, platformer = true, sensor = true })
    for _ = 1, math.floor(220 / speed + 0.5) do
      local hit = moth.move(ball, speed, 0.25)
      t:ok(hit.floor and not hit.wall, ("speed %g at %g"):format(speed, ball.x))
    end
    t:near({ ball.x, ball.y }, { 220, -6 }, 0.01)
  end
end)

test("a platformer lands and stands on a slope without creeping, where others slide", function(t)
  hills(level(), 0)
  local player = hero(40.3, -100)
  moth.move(player, 0, 500)
  local y = player.y
  for _ = 1, 1000 do
    t:ok(moth.move(player, 0, 0.25).floor)
  end
  t:near({ player.x, player.y }, { 40.3, y }, 0)
  t:near(y, -14.3)
  t:equal({ moth.move(player, 1, -5).floor, player.y }, { false, y - 5 })
  moth.destroy(player)
  local crate = spawn(40, -22, { width = 12, height = 16 })
  moth.move(crate, 0, 4)
  t:near({ crate.x, crate.y }, { 38, -20 })
end)

test("a slope steeper than max_slope is a wall, and sheds what lands on it", function(t)
  hills(level(), 0)
  local player = spawn(20, 0, { width = 12, height = 16, y = -8, platformer = true, max_slope = 0.5 })
  for i = 1, 20 do
    local hit = moth.move(player, 2, 0.25)
    t:near({ player.x, player.y, not hit.floor, not hit.wall }, { math.min(26, 20 + 2 * i), 0, false, i < 4 }, 1e-4)
  end
  player.x, player.y = 50, -40
  for _ = 1, 40 do
    moth.move(player, 0, 4)
  end
  t:near({ player.x, player.y }, { 26, 0 }, 1e-4)
end)

test("seeded walks through a cave of tiles never end inside one, or outside the cave", function(t)
  local ground, object = level(nil, { x = 1e6 + 0.1, y = -0.7 })
  ground:fill(-1, -1, 22, 22, SOLID)
  ground:fill(0, 0, 20, 20, 0)
  local ids, flips = { SOLID, SLOPE, GENTLE, HOOK, ROOF }, { "", "x", "y", "xy", "d", "xd" }
  for _ = 1, 90 do
    ground:set(math.random(0, 19), math.random(2, 19), ids[math.random(#ids)], flips[math.random(#flips)])
  end
  for case = 1, 40 do
    local size = 1 + math.random() * 14
    local shape = case % 2 == 0 and { width = size, height = 14 } or { radius = size / 2 }
    shape.sensor, shape.platformer = true, case % 4 < 2
    local walker = spawn(object.x + math.random(16, 300), 15, shape)
    for _ = 1, 300 do
      local speed = 10 ^ (math.random() * 5 - 2)
      local hit = moth.move(walker, math.random(-2, 2) * speed, (math.random() - 0.4) * speed)
      local x = walker.x - object.x
      t:ok(not hit.crushed and #query.body(walker) == 0 and x > 0 and x < 320 and walker.y > 0 and walker.y < 320)
    end
    moth.destroy(walker)
  end
end)

test("a ray that ends on a seam has the surface's normal", function(t)
  level():fill(-1, -1, 2, 2, SOLID)
  for _, out in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
    for aside = -8, 8, 8 do
      local x, y = out[1] * 16, out[2] * 16
      local dx, dy = out[1] * 8 + out[2] * aside, out[2] * 8 + out[1] * aside
      local _, hit_x, hit_y, normal_x, normal_y = query.ray(x + dx, y + dy, x - dx, y - dy)
      t:equal({ hit_x, hit_y, normal_x, normal_y }, { x, y, out[1], out[2] })
    end
  end
end)

test("a ray across a huge map visits only its own path", function(t)
  local ground, object = level()
  ground:set(-60000, 60000, SOLID)
  ground:set(60000, -60000, SOLID)
  ground:set(60000, 60000, SOLID)
  local found, x, y, _, _, column = query.ray(-1e9, -1e9 + 8, 1e9 - 8, 1e9)
  t:ok(found == object)
  t:near({ x, y, column }, { 960000, 960008, 60000 }, 1e-4)
  t:equal(select(2, query.ray(960008, 960008, 0, 0)), 960008)
  t:equal(query.ray(960000, 960008, 0, 0), nil)
end)

test("a map carries riders, and sensors enter it", function(t)
  local ground, object = level()
  ground:fill(0, 0, 4, 1, SOLID)
  local player = hero(20, 0)
  moth.move(player, 0, 1)
  object.x, object.y = 7, -3
  local entered
  local bullet = spawn(60, -50, { radius = 1, sensor = true, swept = true, enter = function(_, other)
    entered = other
  end })
  bullet.y = 5000
  t:step()
  t:equal({ player.x, player.y }, { 27, -3 })
  t:ok(entered == object)
end)
