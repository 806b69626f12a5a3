local stage = require "stage"

local function tag(name, options)
  return moth.sheet("strip.json"):animation(name, options)
end

local function actor(animation, fields)
  fields = fields or {}
  fields.x, fields.y, fields.animation = 10, 10, animation
  return moth.spawn(fields)
end

local function shown(t)
  return (t:pixel(10, 10))
end

-- Each frame that shows in so many ticks, and for how many.
local function watch(t, object, ticks)
  local runs, last, length = {}, nil, 0
  for _ = 1, ticks do
    local frame = moth.playback(object):frame()
    if last and frame ~= last then
      runs[#runs + 1], length = last .. "x" .. length, 0
    end
    last, length = frame, length + 1
    t:step()
  end
  moth.destroy(object)
  return table.concat(runs, " ") .. " " .. last .. "x" .. length
end

test("tags play in their directions, for their durations", function(t)
  t:equal(watch(t, actor(tag "forward"), 33), "1x6 2x3 3x12 4x6 1x6")
  t:equal(watch(t, actor(tag "reverse"), 33), "4x6 3x12 2x3 1x6 4x6")
  t:equal(watch(t, actor(tag "pingpong"), 51), "1x6 2x3 3x12 4x6 3x12 2x3 1x6 2x3")
  t:equal(watch(t, actor(tag "pingpong_reverse"), 48), "4x6 3x12 2x3 1x6 2x3 3x12 4x6")
  t:equal(watch(t, actor(tag "still"), 40), " 1x40")
end)

test("a repeat count ends a tag, and each way of a ping-pong counts", function(t)
  t:equal(watch(t, actor(tag "twice"), 50), "1x3 2x12 1x3 2x32")
  t:equal(watch(t, actor(tag "thrice"), 60), "1x6 2x3 3x12 2x3 1x6 2x3 3x27")
  t:equal(watch(t, actor(tag("twice", { loop = true })), 33), "1x3 2x12 1x3 2x12 1x3")
  t:equal(watch(t, actor(tag("thrice", { loop = false })), 60), "1x6 2x3 3x12 2x3 1x36")
  t:near(tag("thrice").duration, 0.75, 1e-9)
end)

test("any images animate, and keep time for an hour", function(t)
  local cells = moth.image("strip.png"):region(0, 0, 32, 8):grid(8, 8)
  t:equal(watch(t, actor(moth.animation(cells)), 13), "1x6 2x6 3x1")
  t:equal(watch(t, actor(moth.animation(cells, { fps = 15, speed = 2 })), 9), "1x2 2x2 3x2 4x2 1x1")
  t:equal(watch(t, actor(moth.animation(cells, { durations = { 0.05, 0.1, 1, 1 } })), 10), "1x3 2x6 3x1")
  t:equal(watch(t, actor(tag "strip"), 10), "1x6 2x3 3x1")
  local object = actor(moth.animation(cells))
  moth.time_scale = 100
  t:step(2160)
  moth.time_scale = 1
  t:equal(watch(t, object, 7), "1x6 2x1")
end)

test("the frame is a function of the time that has passed", function(t)
  local cells = moth.image("strip.png"):grid(4, 4)
  for _ = 1, 30 do
    local frames, durations, timeline = {}, {}, {}
    for i = 1, math.random(12) do
      local ticks = math.random(5)
      frames[i], durations[i] = cells[i], ticks / 60
      for _ = 1, ticks do
        timeline[#timeline + 1] = i
      end
    end
    local loops, time = math.random(4), 0
    local playback = moth.playback(actor(moth.animation(frames, { durations = durations, loop = loops })))
    for _ = 1, 30 do
      local speed = math.random(0, 9)
      playback:set_speed(speed)
      t:step()
      time = time + speed
      t:equal(playback:ended(), time >= loops * #timeline)
      t:equal(playback:frame(), playback:ended() and #frames or timeline[time % #timeline + 1])
    end
  end
end)

test("the same animation keeps going, and another starts over", function(t)
  local object = actor(nil)
  for _ = 1, 10 do
    object.animation = tag("forward", { loop = false, on_end = function() end })
    t:step()
    collectgarbage()
  end
  t:equal(shown(t), 3)
  object.animation = tag "pingpong"
  t:equal(shown(t), 1)
  moth.playback(object):restart(4)
  t:step(5)
  t:equal(shown(t), 4)
  moth.playback(object):restart()
  t:equal(shown(t), 1)
end)

test("on_end runs once at the end, or after each round", function(t)
  local log, tick = {}, 0
  local function note(object)
    log[#log + 1] = object.name .. tick
  end
  actor(tag("forward", { loop = false, on_end = note }), { name = "once" })
  actor(tag("forward", { on_end = note }), { name = "ever" })
  local doomed = actor(tag("twice", { on_end = moth.destroy }))
  for _ = 1, 60 do
    tick = tick + 1
    t:step()
    t:equal(moth.alive(doomed), tick < 30)
  end
  t:equal(log, { "once27", "ever27", "ever54" })
end)

test("a callback may start the next animation, or stop another object's from reporting", function(t)
  local second, third
  actor(tag("twice", {
    on_end = function(object)
      object.animation = tag "reverse"
      moth.destroy(second)
      moth.playback(third):restart()
    end,
  }))
  second = actor(tag("twice", { on_end = error }))
  third = actor(tag("twice", { on_end = error }), { visible = false })
  t:step(30)
  t:equal(shown(t), 4)
end)

test("an animation pauses with its parent", function(t)
  local parent = moth.spawn { paused = true }
  actor(tag "forward", { parent = parent })
  t:step(20)
  t:equal(shown(t), 1)
  parent.paused = false
  t:step(8)
  t:equal(shown(t), 2)
end)

test("an animation hides the image, takes the object's size, and may come from a kind", function(t)
  local sheet = moth.sheet "strip.json"
  local Kind = moth.kind { animation = sheet.animations.forward, image = sheet.frames[4] }
  local object = moth.spawn(Kind, { x = 10, y = 10, width = 16 })
  t:step(6)
  t:equal(stage.place_of(t, 0x020000), { 2, 6, 16, 8 })
  t:ok(moth.pick(3, 7) == object)
  object.animation = false
  t:equal(shown(t), 4)
end)

test("a static object plays, and shows where only a later frame reaches", function(t)
  local sheet = moth.sheet "strip.json"
  moth.spawn { animation = moth.animation { sheet.frames[1], sheet:frame "ui" }, x = -12, y = 6, static = true }
  t:step(6)
  t:equal(stage.color(t, 1, 1), "ff00ff")
end)

test("mistakes are named", function(t)
  local sheet, playback = moth.sheet "strip.json", moth.playback(actor(tag "forward"))
  for text, call in pairs {
    ['did you mean "forward"'] = { tag, "foward" },
    ['has no frame "nothing"'] = { sheet.frame, sheet, "nothing" },
    ["call it with a colon"] = { sheet.frame, "ui" },
    ["speed is -1"] = { tag, "forward", { speed = -1 } },
    ["fps is NaN"] = { tag, "forward", { fps = 0 / 0 } },
    ["loop is 0"] = { tag, "forward", { loop = 0 } },
    ["1 numbers for 4 frames"] = { tag, "forward", { durations = { 1 } } },
    ["the number of frames is 0"] = { moth.animation, {} },
    ["frames[1] is 3"] = { moth.animation, { 3 } },
    ["the field animation of"] = { actor, "forward" },
    ["frame is 5"] = { playback.restart, playback, 5 },
    ["has no animation"] = { playback.frame, moth.playback(actor(nil)) },
  } do
    t:fails(function()
      call[1](call[2], call[3])
    end, text)
  end
  moth.destroy(playback.object)
  t:fails(function()
    playback:frame()
  end, "a live object")
end)
