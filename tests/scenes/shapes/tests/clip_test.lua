local stage = require "stage"
local box, place_of = stage.box, stage.place_of

local function flood(color, fields)
  return box(-200, -200, 400, 400, color, fields)
end

test("a clip bounds an object in its own space, until it is taken away", function(t)
  local object = box(10, 10, 100, 100, 0xff0000, { scale = 2, clip = { 1, 2, 3, 4 } })
  t:equal(place_of(t, 0xff0000), { 12, 14, 6, 8 })
  object.clip = { width = 5, height = 6 }
  t:equal(place_of(t, 0xff0000), { 10, 10, 10, 12 })
  object.clip.width = -5
  t:equal(stage.find(t, 0xff0000), 0)
  object.clip = nil
  t:equal(place_of(t, 0xff0000), { 10, 10, 54, 38 })
end)

test("clips nest, reach children in other layers and static ones, and break no batch", function(t)
  local outer = moth.spawn { x = 10, y = 10, clip = { 0, 0, 30, 20 } }
  local inner = moth.spawn { parent = outer, x = 20, clip = { 0, -5, 30, 10 } }
  flood(0xff0000, { parent = outer, static = true, order = -1 })
  flood(0x00ff00, { parent = moth.spawn { parent = inner }, layer = 3 })
  box(50, 40, 4, 4, 0x0000ff)
  t:equal({ stage.find(t, 0xff0000) }, { 550, { 10, 10, 30, 20 } })
  t:equal(place_of(t, 0x00ff00), { 30, 10, 10, 5 })
  t:equal(place_of(t, 0x0000ff), { 50, 40, 4, 4 })
  t:equal(moth.stats().draw_calls, 1)
end)

test("what is clipped away cannot be picked", function(t)
  local behind = flood(0xffffff)
  local child = flood(0xff0000, { parent = moth.spawn { x = 10, y = 10, clip = { 0, 0, 30, 20 } } })
  local still = box(45, 0, 20, 20, 0x00ff00, { static = true, clip = { 0, 0, 5, 5 } })
  t:ok(moth.pick(10, 10) == child and moth.pick(39.9, 29.9) == child and moth.pick(49, 4) == still)
  t:ok(moth.pick(9.9, 10) == behind and moth.pick(20, 30) == behind and moth.pick(51, 4) == behind)
  t:equal(place_of(t, 0x00ff00), { 45, 0, 5, 5 })
end)

test("a clip moves with its object between ticks, and stays upright when it turns", function(t)
  local parent = moth.spawn { x = 10, y = 20, clip = { -5, -5, 10, 10 } }
  flood(0xff0000, { parent = parent })
  t:step()
  function moth.update()
    parent.x = 30
  end
  t:step()
  t:equal(place_of(t, 0xff0000, { between = 0.5 }), { 15, 15, 10, 10 })
  parent.rotation = math.pi / 4
  t:equal({ stage.find(t, 0xff0000) }, { 14 * 14, { 23, 13, 14, 14 } })
end)

test("draw callbacks are clipped by their object, and clip further", function(t)
  local function fill(color)
    moth.gfx.rect(-100, -100, 200, 200, { color = color })
  end
  moth.spawn {
    x = 10,
    y = 10,
    clip = { 0, 0, 20, 20 },
    draw = function()
      fill(0xff0000)
      moth.gfx.clip(5, 5, 50, 50, moth.gfx.clip, 0, 0, 8, 50, fill, 0x00ff00)
      moth.gfx.rect(-5, -5, 7, 7, { color = 0x0000ff })
    end,
  }
  moth.spawn {
    draw = function()
      pcall(moth.gfx.clip, 0, 0, 1, 1, error)
    end,
  }
  box(50, 40, 4, 4, 0xffff00)
  t:equal(place_of(t, 0xff0000), { 10, 10, 20, 20 })
  t:equal(place_of(t, 0x00ff00), { 15, 15, 3, 15 })
  t:equal(place_of(t, 0x0000ff), { 10, 10, 2, 2 })
  t:equal(place_of(t, 0xffff00), { 50, 40, 4, 4 })
end)

test("a bad clip is named", function(t)
  t:fails(function()
    moth.spawn { clip = true }
  end, "the field clip of")
  t:fails(function()
    moth.spawn { clip = { 0, 0, 5 } }
  end, "the height in the field clip")
end)
