-- Bodies that are pushed, squeezed, walled in or piled up.
local bodies = require "bodies"
local spawn, block, hero = bodies.spawn, bodies.block, bodies.hero

local SOLID, SLOPE = 1, 3

local function level(fields)
  fields = fields or {}
  fields.map = moth.map { tile_width = 16, layers = { "ground" }, tilesets = { "shapes.tsx" } }
  fields.body = moth.body()
  return moth.spawn(fields).map:layer "ground"
end

-- A solid that nothing stops.
local function pusher(x, y, width, height)
  return block(x, y, width, height, { mask = {} })
end

test("a press that stops in a body holds it until it lifts", function(t)
  for case, depth in ipairs { 1, 7, 9, 16 } do
    for thickness = 2, 64, 62 do
      local left = case * 1000 + thickness * 5
      block(left - 100, 100, 200, 16)
      local press, player = pusher(left - 32, 84 - thickness, 64, thickness), hero(left, 100)
      for i = 1, depth + 5 do
        moth.move(press, 0, i <= depth and 1 or 0)
        t:equal({ moth.move(player, 0, i % 2 == 0 and 1 or -9).crushed, player.x, player.y }, { true, left, 100 })
      end
      t:equal({ moth.move(player, 3, 1).crushed, player.x }, { true, left + 3 })
      moth.move(press, 0, -depth)
      t:equal({ moth.move(player, 0, 1).crushed, player.y }, { false, 100 })
    end
  end
end)

test("a body between two jaws passes neither", function(t)
  local left, right, box = pusher(-9, -50, 4, 100), pusher(5, -50, 30, 100), spawn(0, 0, { width = 10 })
  for i = 1, 12 do
    moth.move(left, i <= 8 and 1 or 0, 0)
    moth.move(right, i <= 2 and -1 or 0, 0)
    t:equal({ moth.move(box, i % 2 * 40 - 20, 0).crushed, box.x }, { true, 0 })
  end
end)

test("a fast, thin solid pushes the way in which it goes", function(t)
  local paddle, box = pusher(-8, -3, 2, 6), spawn(0, 0, { width = 10 })
  for _ = 1, 5 do
    moth.move(paddle, 11, 0)
    t:equal({ moth.move(box, 0, 0).crushed, box.x, box.y }, { false, paddle.x + 7, 0 })
  end
end)

test("a body is pushed up a slope, and not crushed against it", function(t)
  local ground = level()
  ground:fill(-4, 0, 9, 1, SOLID)
  ground:set(1, -1, SLOPE)
  local piston, box = pusher(-6, -60, 10, 59), spawn(10, -6, { width = 12 })
  for i = 1, 7 do
    moth.move(piston, 2, 0)
    t:near({ moth.move(box, 0, 0).crushed, box.x, box.y }, { false, 10 + 2 * i, -6 - 2 * i }, 1e-3)
  end
end)

test("a body in a tile that was just set leaves by an open side, or stays", function(t)
  local ground = level()
  ground:fill(-1, -1, 3, 3, SOLID)
  ground:set(0, 0, 0)
  for _, has_moved in ipairs { false, true } do
    local player = hero(8, 16)
    if has_moved then
      moth.move(player, 0, 1)
    end
    ground:set(0, 0, SOLID)
    for _ = 1, 3 do
      t:equal({ moth.move(player, 0, 50).crushed, player.x, player.y }, { true, 8, 16 })
    end
    ground:set(1, 0, 0)
    t:equal({ moth.move(player, 0, 1).crushed, player.x, player.y }, { false, 22, 16 })
    moth.destroy(player)
    ground:set(1, 0, SOLID)
    ground:set(0, 0, 0)
  end
end)

test("a body that grows under a thin ceiling stays under it", function(t)
  block(-500, 0, 1000, 2)
  block(-500, -16, 1000, 2)
  block(-30, -14, 2, 14)
  block(30, -14, 2, 14)
  local player = spawn(0, 0, { width = 12, height = 8, y = -4, platformer = true })
  moth.move(player, 0, 1)
  player.body = moth.body { width = 12, height = 16, y = -8, platformer = true }
  t:equal({ moth.move(player, 0, -40).crushed, player.x, player.y }, { true, 0, 0 })
end)

test("a floor does not carry its rider through a solid that the rider is in", function(t)
  local belt, player = block(-100, 0, 200, 4), hero(0, 0)
  moth.move(player, 0, 1)
  block(5, -40, 2, 39)
  belt.x = belt.x + 30
  t:step()
  t:equal(player.x, 0)
end)

test("a pile spreads out, within the walls around it", function(t)
  for _, wall in ipairs { { -12, -99, 1, 198 }, { 99, -99, 1, 198 }, { -12, -99, 112, 1 }, { -12, 98, 112, 1 } } do
    block(wall[1], wall[2], wall[3], wall[4])
  end
  local pile = {}
  for i = 1, 100 do
    pile[i] = spawn(math.random(), math.random(), i % 2 == 0 and { radius = 3 } or { width = 6 })
  end
  for _ = 1, 20 do
    for _, object in ipairs(pile) do
      moth.move(object, 0, 0)
    end
    t:step()
  end
  for _, object in ipairs(pile) do
    t:ok(#moth.query.body(object) == 0 and object.x > -11 and object.x < 99 and math.abs(object.y) < 98)
  end
end)

test("seeded: among moving solids and changing tiles, no body enters a thin wall or leaves its room", function(t)
  local function between(low, high)
    return low + math.random() * (high - low)
  end
  local crushes, pushes = 0, 0
  for round = 1, 12 do
    -- Two rooms of 4 by 4 cells, with walls half a pixel thick.
    local ground = level()
    for _, wall in ipairs { { -1, -0.5, 131, 0.5 }, { -1, 64, 131, 0.5 }, { -0.5, 0, 0.5, 64 }, { 64, 0, 0.5, 64 },
      { 128, 0, 0.5, 64 } } do
      block(wall[1], wall[2], wall[3], wall[4], { layer = "wall" })
    end
    local walkers, solids = {}, {}
    for i = 1, 8 do
      local shape = i % 2 == 0 and { width = between(2, 14), height = between(2, 14) } or { radius = between(1, 7) }
      shape.platformer, shape.sensor = i % 4 < 2, round % 2 == 0
      walkers[i] = spawn(i * 16 - 8, 32, shape, { side = i <= 4 and 0 or 64 })
    end
    for i = 1, 5 do
      local shape = i == 1 and { radius = between(2, 20) } or { width = between(1, 70), height = between(1, 70) }
      shape.one_way, shape.mask = i == 2, {}
      solids[i] = spawn(between(0, 128), -40, shape, { vx = 0, vy = 2 })
    end
    for _ = 1, 150 do
      for i, solid in ipairs(solids) do
        if math.random(12) == 1 then
          local rate = math.random(0, 2) * between(0, 0.1)
          solid.vx, solid.vy = (between(-20, 148) - solid.x) * rate, (between(-20, 84) - solid.y) * rate
        end
        if i % 2 == 0 then
          solid.x, solid.y = solid.x + solid.vx, solid.y + solid.vy
        else
          moth.move(solid, solid.vx, solid.vy)
        end
      end
      ground:set(math.random(0, 7), math.random(0, 3), ({ SOLID, SLOPE, 0, 0, 0, 0 })[math.random(6)])
      t:step()
      for _, walker in ipairs(walkers) do
        local was_inside = #moth.query.body(walker, "default") > 0
        local speed = 10 ^ between(-1, 2)
        local hit = moth.move(walker, between(-speed, speed), between(-speed, speed))
        walker.floor = hit.floor
        t:ok(walker.x > walker.side and walker.x < walker.side + 64 and walker.y > 0 and walker.y < 64, "in its room")
        t:equal(#moth.query.body(walker, "wall"), 0)
        for _, other in ipairs(moth.query.body(walker)) do
          t:ok(hit.crushed or other.body.one_way or other.body.sensor or other.floor == walker, "free unless crushed")
        end
        crushes, pushes = crushes + (hit.crushed and 1 or 0), pushes + (was_inside and not hit.crushed and 1 or 0)
      end
    end
    for _, object in ipairs(moth.query.box(-1e6, -1e6, 2e6, 2e6)) do
      moth.destroy(object)
    end
  end
  t:ok(crushes > 500 and pushes > 500)
end)
