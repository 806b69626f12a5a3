local stage = require "stage"
local count = moth.particles.count

local function emit(options, fields)
  options.colors, options.scale = options.colors or { 0xff0000 }, options.scale or 2
  fields = fields or { x = 20, y = 20 }
  fields.emitter = moth.emitter(options)
  local object = moth.spawn(fields)
  return object
end

local function center(t, options)
  local place = stage.place_of(t, 0xff0000, options)
  return place and { place[1] + place[3] / 2, place[2] + place[4] / 2 }
end

test("rate, duration and life decide how many there are", function(t)
  local object = emit { rate = 90, duration = 2, life = 1.001 }
  t:step(30)
  t:equal(count(object), 45)
  t:step(90)
  t:near(count(object), 90, 2)
  t:equal(moth.stats().sprites, count(object))
  t:step(62)
  t:equal({ count(object), moth.alive(object) }, { 0, true })
end)

test("bursts and a change of rate", function(t)
  local object = emit { burst = 7, life = 100 }
  t:step()
  moth.particles.burst(object, 5)
  moth.particles.set_rate(object, 120)
  t:step(3)
  t:equal(count(object), 7 + 5 + 6)
  object.emitter = nil
  t:equal(moth.stats().sprites, 0)
  t:fails(function() count(object) end, "has no emitter")
end)

test("a particle flies as small steps of its forces say", function(t)
  emit { burst = 1, life = 9, speed = 100, direction = 0.3, gravity_y = 120, drag = 1.5, push = 40 }
  t:picture()
  local x, y, vx, vy = 20, 20, 100 * math.cos(0.3), 100 * math.sin(0.3)
  for _ = 1, 4 do
    t:step(20)
    for _ = 1, 20000 do
      local dt = 1 / 60000
      vx = vx + (40 * math.cos(0.3) - 1.5 * vx) * dt
      vy = vy + (40 * math.sin(0.3) + 120 - 1.5 * vy) * dt
      x, y = x + vx * dt, y + vy * dt
    end
    t:near(center(t), { x, y }, 0.51)
  end
end)

test("particles are drawn between ticks, and stop with their object", function(t)
  local object = emit { burst = 1, speed = 1200, direction = 0 }
  t:picture()
  t:step(2)
  t:equal(center(t, { between = 0.25 }), { 45, 20 })
  object.paused = true
  t:step(5)
  t:equal(center(t, { between = 0.25 }), { 60, 20 })
end)

test("particles stay in the world, unless they are attached", function(t)
  for attached, expected in pairs { [false] = { 20, 50 }, [true] = { 100, 50 } } do
    local object = emit({ burst = 1, speed = 60, direction = 0, attached = attached }, { x = 20, y = 20 })
    object.rotation = math.pi / 2
    t:picture()
    object.x = 100
    t:step(30)
    t:equal(center(t), expected)
    moth.destroy(object)
  end
end)

test("a moving object leaves an even trail, and a teleported one none", function(t)
  local object = emit({ rate = 600, life = 9 }, { x = 11, y = 21 })
  t:picture()
  object.x = 31
  t:step()
  t:equal({ stage.find(t, 0xff0000) }, { 40, { 12, 20, 20, 2 } })
  function moth.update()
    object.x = 101
    moth.teleport(object)
  end
  t:step()
  t:equal(stage.find(t, 0xff0000), 44)
end)

test("size, colour, alpha and image follow a particle's life", function(t)
  local cells = moth.image("corners.png"):grid(1, 1)
  local options = { burst = 1, scale = 4, sizes = { 1, 5, 1 }, colors = { 0xff0000, 0xffff00 }, alphas = { 1, 0.5 } }
  options.image = { cells[3], cells[4], cells[3] }
  emit(options).color = 0x80ffff
  t:picture()
  t:step(30)
  t:near({ t:pixel(10, 10) }, { 96, 96, 0, 255 }, 2)
  t:equal(stage.color(t, 9, 10), "000000")
end)

test("shapes", function(t)
  local box = emit({ burst = 20000, width = 40, height = 20, scale = 1 }, { x = 80, y = 60 })
  t:equal({ stage.find(t, 0xff0000) }, { 800, { 60, 50, 40, 20 } })
  box.emitter = moth.emitter { burst = 40000, shape = "disc", width = 60, colors = { 0xff0000 } }
  t:near(stage.find(t, 0xff0000), math.pi * 30.5 ^ 2, 70)
  box.emitter = moth.emitter { burst = 99000, shape = "ring", width = 19.6, outward = true, speed = 60, life = 9 }
  t:picture()
  t:step(30)
  t:near(stage.place_of(t, 0xffffff), { 40, 20, 80, 80 }, 0)
  t:near(stage.find(t, 0xffffff), 8 * 40, 12)
end)

test("swirling particles point the way they move", function(t)
  local bar = moth.image("red.png"):region(0, 0, 8, 2)
  emit({ image = bar, burst = 1, life = 9, scale = 1, speed = 4000, drag = 100, direction = 0, swirl = math.pi,
    aligned = true }, { x = 80, y = 60 })
  t:picture()
  t:step(30)
  t:equal(stage.place_of(t, 0xff0000), { 76, 99, 8, 2 })
  t:step(30)
  t:equal(stage.place_of(t, 0xff0000), { 39, 56, 2, 8 })
end)

test("a seed gives the same particles, and none of them uses math.random", function(t)
  local function picture(seed)
    local object = emit { burst = 50, width = 40, seed = seed }
    local bytes = t:picture()
    moth.destroy(object)
    return bytes
  end
  math.randomseed(1)
  t:ok(picture(5) == picture(5) and picture(5) ~= picture(6) and picture() ~= picture())
  local after = math.random()
  math.randomseed(1)
  t:equal(after, math.random())
end)

test("an effect can destroy its object when it has played out", function(t)
  local early = emit { burst = 3, life = 0.25, destroy = true }
  local late = emit { rate = 60, duration = 0.5, destroy = true }
  t:step(14)
  t:ok(moth.alive(early))
  t:step(5)
  t:ok(not moth.alive(early) and moth.alive(late))
  t:step(75)
  t:ok(not moth.alive(late))
end)

test("bad options are named", function(t)
  t:fails(function() moth.emitter { gravity = 5 } end, 'did you mean "gravity_')
  t:fails(function() moth.emitter { life = { 1 } } end, "life[2] is nil")
  t:fails(function() moth.emitter { rate = 0 / 0 } end, "rate is NaN")
  t:fails(function() moth.emitter { alphas = {} } end, "the length of alphas is 0")
  t:fails(function() moth.emitter { image = { "red.png", 5 } } end, "image[2] is 5")
  t:fails(function() moth.spawn { emitter = {} } end, "expected what moth.emitter returned")
end)
