local bodies = require "bodies"
local spawn, block = bodies.spawn, bodies.block

local log = {}

local function listener(name, x, options)
  local on_enter = options.enter
  options.sensor, options.width = true, options.width or 10
  function options.enter(self, other)
    log[#log + 1] = self.name .. "+" .. other.name
    if on_enter then
      on_enter(self, other)
    end
  end
  function options.leave(self, other)
    log[#log + 1] = self.name .. "-" .. other.name
  end
  return spawn(x, 0, options, { name = name })
end

local function thing(name, x)
  return spawn(x, 0, { width = 2, layer = "thing" }, { name = name })
end

local function next_tick(t)
  log = {}
  t:step()
  return table.concat(log, " ")
end

test("leaves come before enters, each in spawn order, and touching is not entering", function(t)
  for _, spare in ipairs { moth.spawn(), moth.spawn(), moth.spawn() } do
    moth.destroy(spare)
  end
  t:step()
  listener("A", 0, { mask = "thing" })
  listener("B", 100, { mask = "thing" })
  local p, q, r = thing("p", 103), thing("q", 97), thing("r", 6)
  t:equal(next_tick(t), "B+p B+q")
  t:equal(next_tick(t), "")
  p.x, q.x, r.x = 2, -2, 100
  t:equal(next_tick(t), "B-p B-q A+p A+q B+r")
end)

test("a leave comes when either side is destroyed or loses its body", function(t)
  local zone, p, q = listener("A", 0, {}), thing("p", 0), thing("q", 0)
  thing("r", 0)
  t:equal(next_tick(t), "A+p A+q A+r")
  function moth.late_update()
    moth.destroy(p)
  end
  t:equal(next_tick(t), "A-p")
  thing("s", 0)
  q.body = false
  t:equal(next_tick(t), "A-q A+s")
  moth.destroy(zone)
  t:equal(next_tick(t), "A-r A-s")
end)

test("another body keeps the overlaps, and one without callbacks ends them", function(t)
  local zone, p = listener("A", 0, {}), thing("p", 0)
  t:step()
  p.body = moth.body { radius = 1 }
  t:equal(next_tick(t), "")
  zone.body = moth.body { width = 10 }
  t:equal(next_tick(t), "A-p")
end)

test("a bullet that destroys itself hits once, and a swept one hits the nearest", function(t)
  thing("far", 60)
  thing("near", 30)
  thing("twin", 30)
  local plain = listener("plain", 0, { mask = "thing", enter = moth.destroy })
  local swept = listener("swept", 0, { mask = "thing", enter = moth.destroy, swept = true })
  local piercing = listener("P", 0, { mask = "thing", swept = true })
  t:step()
  plain.x, swept.x, piercing.x = 1000, 1000, 1000
  t:equal(next_tick(t), "swept+near P+near P+twin P+far swept-near")
  t:equal(next_tick(t), "P-far P-near P-twin")
  piercing.x = 0
  moth.teleport(piercing)
  t:equal(next_tick(t), "")
  function moth.update()
    listener("new", 0, { mask = "thing", swept = true }).x = 1000
  end
  t:equal(next_tick(t), "")
end)

test("a target enters every swept bullet that passes it, even one that it moves toward", function(t)
  local hits, misses = 0, 0
  local function count() hits = hits + 1 end
  local function miss() misses = misses + 1 end
  local target = spawn(500, 0, { width = 8, layer = "enemy", mask = "shot", enter = count })
  spawn(500, 0, { width = 8, layer = "enemy", mask = "other", enter = miss })
  function target:update()
    self.x = self.x - 7
  end
  for i = 1, 100 do
    spawn(i, 0, { radius = 1, swept = true, sensor = true, layer = "shot", mask = {} }, { update = function(self)
      self.x = self.x + 50
    end })
  end
  t:step(12)
  t:equal({ hits, misses }, { 100, 0 })
end)

test("targets enter a swept bullet in the order of its path", function(t)
  local function absorb(_, other) moth.destroy(other) end
  listener("far", 60, { mask = "shot", enter = absorb })
  listener("near", 30, { mask = "shot", enter = absorb })
  listener("gate", 15, { mask = "shot" })
  local shot = spawn(0, 0, { width = 2, layer = "shot", swept = true }, { name = "shot" })
  t:step()
  shot.x = 60
  t:equal(next_tick(t), "gate+shot near+shot near-shot gate-shot")
end)

test("two swept bodies meet where they are at the same time", function(t)
  local a, b = listener("A", 0, { swept = true }), listener("B", 30, { swept = true })
  t:step()
  a.x, b.x = 50, -20
  t:equal(next_tick(t), "A+B B+A")
  a.x, b.x = 250, 180
  t:equal(next_tick(t), "A-B B-A")
end)

test("what a callback changes is drawn in the same tick", function(t)
  listener("A", 0, { enter = function(_, other)
    other.x, other.y, other.image, other.width, other.height = 50, 50, "white.png", 4, 4
  end })
  thing("p", 0)
  t:step()
  t:equal(t:pixel(50, 50), 255)
end)

test("assignments are seen before the events, through parents too", function(t)
  local root = moth.spawn()
  local arm = moth.spawn { parent = root, x = 10 }
  local zone = listener("A", 0, {})
  block(20, -1, 2, 2, nil, { name = "still", parent = arm, static = true })
  spawn(20, 0, { radius = 1 }, { name = "loose", parent = arm })
  t:equal(next_tick(t), "")
  function moth.update()
    root.x = -30
    t:equal(#moth.query.point(0.5, 0), 1)
  end
  t:equal(next_tick(t), "A+still A+loose")
  function moth.update()
    arm.scale_x = -1
  end
  t:equal(next_tick(t), "A-still A-loose")
  function moth.update()
    zone.parent, zone.x = arm, 20
  end
  t:equal(next_tick(t), "A+still A+loose")
end)

test("events match brute force while bodies move, die and are born", function(t)
  local live, inside, count = {}, {}, 0
  local function enter(self, other)
    t:ok(not inside[self][other])
    inside[self][other], count = true, count + 1
  end
  local function leave(self, other)
    t:ok(inside[self][other])
    inside[self][other] = nil
  end
  local function born()
    local layer, mask = "l" .. math.random(3), "l" .. math.random(3)
    local options = { radius = 2 ^ (math.random() * 6), layer = layer, mask = mask, enter = enter, leave = leave }
    local object = spawn(math.random(-100, 100), math.random(-100, 100), options)
    inside[object] = {}
    return object
  end
  for i = 1, 80 do
    live[i] = born()
  end
  for _ = 1, 40 do
    for i, object in ipairs(live) do
      object.x, object.y = object.x + math.random() * 30 - 15, object.y + math.random() * 30 - 15
      if math.random(20) == 1 then
        moth.destroy(object)
        live[i] = born()
      end
    end
    t:step()
    local expected, open = 0, 0
    for _, a in ipairs(live) do
      for _, b in ipairs(live) do
        local reach = a.body.radius + b.body.radius
        if a ~= b and a.body.mask == b.body.layer and (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 < reach ^ 2 then
          expected = expected + 1
          t:ok(inside[a][b])
        end
      end
    end
    for _, others in pairs(inside) do
      for _ in pairs(others) do
        open = open + 1
      end
    end
    t:equal(open, expected)
  end
  t:ok(count > 500)
end)
