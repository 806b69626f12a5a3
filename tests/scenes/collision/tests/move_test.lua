local bodies = require "bodies"
local spawn, block, hero = bodies.spawn, bodies.block, bodies.hero

test("a move stops flush, slides on, and tells what it hit", function(t)
  local floor, wall, ceiling = block(0, 100, 200, 10), block(100, 0, 10, 100), block(0, 0, 100, 10)
  local box = spawn(50, 50, { width = 10 })
  local hit = moth.move(box, 7, 100)
  t:near({ box.x, box.y }, { 57, 95 }, 1e-12)
  t:equal({ box.y, hit.wall, hit.ceiling, hit.normal_x, hit.normal_y, hit.column }, { 95, false, false, 0, -1, false })
  t:ok(hit.floor == floor and hit.object == floor)
  hit = moth.move(box, 100, 1)
  t:equal({ box.x, box.y, hit.wall_side, hit.normal_x }, { 95, 95, 1, -1 })
  t:ok(hit.floor == floor and hit.wall == wall and hit.object == wall)
  hit = moth.move(box, 1, -500)
  t:equal({ box.x, box.y, hit.floor }, { 95, 15, false })
  t:ok(hit.ceiling == ceiling and hit.wall == wall)
  hit = moth.move(box, -1, 1)
  t:equal({ box.x, box.y, hit.object, hit.wall, hit.wall_side, hit.normal_y }, { 94, 16, false, false, 0, 0 })
end)

test("nothing passes through a thin wall, at any speed", function(t)
  block(1000, -1e8, 0.01, 2e8)
  for _, shape in ipairs { { width = 1 }, { radius = 0.5 } } do
    for power = 3, 9 do
      shape.sensor = true
      local bullet = spawn(0, 0, shape)
      t:ok(moth.move(bullet, 10 ^ power, 10 ^ (power - 2)).wall)
      t:near({ bullet.x, bullet.y }, { 999.5, 10 ^ (power - 2) })
    end
  end
end)

test("seams between boxes catch nothing, far out too", function(t)
  for _, left in ipairs { 0, 1e6 + 0.1, -1e8 - 0.3 } do
    for i = 0, 59 do
      block(left + i * 0.7 * 16, left, 0.7 * 16, 16, nil, { static = true })
    end
    for _, shape in ipairs { { width = 10 }, { radius = 5 }, { width = 10, platformer = true } } do
      for _, speed in ipairs { 0.7, 1.6, 11.2, 13 } do
        shape.sensor = true
        local box = spawn(left + 6.2, left - 5, shape)
        for i = 1, 50 do
          local hit = moth.move(box, speed, i % 3 * 0.25 + 0.01)
          t:ok(hit.floor and not hit.wall)
        end
        t:near({ box.x, box.y }, { left + 6.2 + 50 * speed, left - 5 }, 1e-4)
      end
    end
  end
end)

test("a body fits a gap of its own width, and cannot squeeze between corners", function(t)
  block(0, 0, 16, 16)
  block(32, 0, 16, 16)
  block(48, -16, 16, 16)
  local box = spawn(24, -20, { width = 16 })
  t:equal({ moth.move(box, 0, 60).object, box.y }, { false, 40 })
  local speck = spawn(43, -5, { width = 0.01 })
  moth.move(speck, 10, 10)
  t:near({ speck.x, speck.y }, { 47.995, -0.005 })
end)

test("a circle glances off a circle", function(t)
  spawn(0, 0, { radius = 6 })
  local ball = spawn(-18, -6, { radius = 4 })
  local hit = moth.move(ball, 20, 0)
  t:near({ hit.normal_x, hit.normal_y, ball.x, ball.y }, { -0.8, -0.6, -8 + 3.6, -6 - 4.8 }, 1e-4)
end)

test("masks and sensors say what stops a body", function(t)
  block(20, -50, 10, 100, { layer = "glass" })
  block(40, -50, 10, 100, { layer = "rock", sensor = true })
  block(60, -50, 10, 100, { layer = "rock" })
  for mask, x in pairs { [false] = 19, rock = 59, [{ "rock", "glass", "rock" }] = 19, [{}] = 100 } do
    local box = spawn(0, 0, { width = 2, mask = mask or nil, sensor = true })
    moth.move(box, 100, 0)
    t:equal(box.x, x)
  end
end)

test("a body that starts inside takes the shortest way out", function(t)
  for column = 0, 9 do
    for row = 0, 9 do
      block(column * 16, row * 16, 16, 16)
    end
  end
  block(160, -100, 16, 260)
  block(400, 0, 160, 160)
  for _, case in ipairs { { 32, 10, 32, -16 }, { 10, 100, -2, 100 }, { 470, 130, 470, 176 }, { 159, -15, 158, -16 } } do
    local box = spawn(case[1], case[2], { width = 4, height = 32, sensor = true })
    t:equal({ moth.move(box, 0, 0).crushed, box.x, box.y }, { false, case[3], case[4] })
  end
  for _, case in ipairs { { 30, 100 }, { 70, 130 } } do -- every way out leads through another block
    local box = spawn(case[1], case[2], { width = 4, height = 32, sensor = true })
    t:equal({ moth.move(box, 0, 0).crushed, box.x, box.y }, { true, case[1], case[2] })
  end
end)

test("a moving solid pushes, and crushes against another", function(t)
  block(100, -50, 10, 100)
  local piston, box = block(70, -50, 15, 100), spawn(90, 0, { width = 10 })
  function moth.update()
    piston.x = piston.x + 2
  end
  moth.move(box, 0, 0)
  for _, expected in ipairs { { 92, false }, { 94, false }, { 95, true }, { 95, true } } do
    t:step()
    local crushed = moth.move(box, 0, 0).crushed
    t:equal({ box.x, crushed }, expected)
  end
end)

test("one-way platforms hold from above only, and can be dropped through", function(t)
  local ledge = block(0, 50, 100, 8, { one_way = true })
  block(0, 100, 100, 8)
  local player = hero(-20, 60)
  t:equal({ moth.move(player, 50, 0).object, moth.move(player, 0, -9).object }, { false, false })
  t:equal({ moth.move(player, 0, 2).floor, player.y }, { false, 53 })
  moth.move(player, 0, -20)
  t:ok(moth.move(player, 0, 1000).floor == ledge)
  t:equal({ moth.move(player, 0, 0.25, true).floor, player.y }, { false, 50.25 })
  moth.move(player, 0, 1000)
  moth.move(player, 0, 1, true)
  t:equal(player.y, 100)
end)

test("a platformer falls off a ledge, however fast it runs", function(t)
  block(0, 0, 50, 10)
  block(0, 20, 500, 10)
  local player = hero(40, 0)
  t:ok(moth.move(player, 0, 0).floor)
  t:equal({ moth.move(player, 60, 0).floor, player.y }, { false, 0 })
end)

test("riders keep their place, whichever updates first and however the platform moves", function(t)
  local Rider = moth.kind { update = function(self)
    self.grounded = moth.move(self, 0, 0.25).floor
  end }
  for case = 0, 7 do
    local riders, left = {}, case * 1000
    local function add_riders()
      for i = 1, 2 do
        riders[i] = hero(left + 20, 16 * i - 32, { update = Rider.update })
      end
    end
    if case % 2 == 0 then
      add_riders()
    end
    local platform = block(left, 0, 40, 4, { one_way = case >= 4 })
    if case % 2 == 1 then
      add_riders()
    end
    t:step(2)
    local tick = 0
    function platform:update()
      tick = tick + 1
      local dx, dy = 7 * math.cos(tick / 3), 9 * math.sin(tick / 2)
      if case % 4 < 2 then
        self.x, self.y = self.x + dx, self.y + dy
      else
        moth.move(self, dx, dy)
      end
    end
    for _ = 1, 30 do
      t:step()
      for i, rider in ipairs(riders) do
        t:near({ rider.x - platform.x, rider.y - platform.y }, { 20, 16 * i - 32 }, 1e-9, "case " .. case)
        t:ok(rider.grounded)
      end
    end
  end
end)

test("a rising one-way platform catches a faller, and a sinking one lets a dropper go", function(t)
  local lift = block(0, 50, 40, 4, { one_way = true }, { speed = -3 })
  function lift:update()
    self.y = self.y + self.speed
  end
  local player = hero(20, 0, { fall = 0 })
  function player:update()
    self.fall = moth.move(self, 0, self.fall + 0.25, self.drops).floor and 0 or self.fall + 0.25
    self.drops = false
  end
  t:step(30)
  t:equal({ player.y, lift.y }, { -40, -40 })
  lift.speed, player.drops = 2, true
  t:step(40)
  t:ok(player.y > lift.y + 100)
end)

test("a wall scrapes a rider off, and a teleported floor leaves it behind", function(t)
  block(30, -50, 10, 45)
  local platform, player = block(0, 0, 100, 4), hero(20, 0)
  moth.move(player, 0, 1)
  platform.x = 10
  t:step()
  t:equal(player.x, 24)
  platform.x = -500
  moth.teleport(platform)
  t:step()
  t:equal(player.x, 24)
end)

test("a child moves in the world's pixels, and takes its own children along", function(t)
  block(200, -500, 10, 1000)
  local parent = moth.spawn { x = 100, y = 0, scale = 2, rotation = math.pi / 2 }
  local box = spawn(0, 0, { width = 10 }, { parent = parent })
  local shield = spawn(1, 0, { width = 10 }, { parent = box })
  moth.move(box, 500, 0)
  t:near({ box.x, box.y }, { 0, -47.5 })
  t:ok(moth.query.point(195, 6.5)[1] == shield)
end)

test("moves and queries into a list make no garbage", function(t)
  block(0, 0, 100, 10)
  local player, list = hero(50, 0), {}
  spawn(50, 0, { radius = 30, sensor = true })
  local least = math.huge
  collectgarbage "stop"
  for _ = 1, 20 do
    local before = collectgarbage "count"
    for i = 1, 500 do
      moth.move(player, i % 2 - 0.5, 1)
      moth.query.circle(50, 0, 10, "default", list)
      moth.query.ray(0, -50, 50, 50)
    end
    least = math.min(least, collectgarbage "count" - before)
  end
  collectgarbage "restart"
  t:equal({ least, #list }, { 0, 3 })
end)
