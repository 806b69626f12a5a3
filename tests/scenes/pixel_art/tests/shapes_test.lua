local stage = require "stage"
local gfx = moth.gfx

-- Draws in half-clear white, and checks that no pixel is partly covered, or covered twice.
local function covered(t, draw)
  moth.draw = draw
  local count, place = stage.find(t, 0x808080)
  local picture = t:picture()
  t:ok(not picture:find "[\1-\127\129-\255]", "only hard edges")
  return count, place, picture
end

test("a circle covers the pixels whose centres it holds, wherever it is", function(t)
  for _, radius in ipairs { 0.5, 1, 2.5, 4, 7, 12, 13, 20 } do
    local expected, side = 0, 2 * radius
    for i = 0, side * side - 1 do
      local x, y = i % side + 0.5 - radius, math.floor(i / side) + 0.5 - radius
      expected = expected + (x * x + y * y < radius * radius and 1 or 0)
    end
    local x, y = 24 + math.random(), 24 + math.random()
    local count, place = covered(t, function()
      gfx.circle(x, y, radius, { alpha = 0.5 })
    end)
    t:equal({ count, place[3], place[4] }, { expected, side, side })
  end
end)

test("a thin line has one pixel for each step, from end to end", function(t)
  for round = 1, 40 do
    local x1, y1, x2, y2 = math.random(40), math.random(40), math.random(40), math.random(40)
    local width, height = math.abs(x2 - x1) + 1, math.abs(y2 - y1) + 1
    local count, place = covered(t, function()
      gfx.line(round % 2 == 0 and { x1, y1, x2, y2 } or { x1, y1, x2, y2, x1, y1 }, { alpha = 0.5 })
    end)
    t:equal({ count, place }, { math.max(width, height), { math.min(x1, x2), math.min(y1, y2), width, height } })
  end
end)

test("outlines are whole pixels", function(t)
  local square = { 10, 10, 30, 10, 30, 20, 10, 20 }
  for width, expected in pairs { [1] = { 60, { 10, 10, 21, 11 } }, [3] = { 180, { 9, 9, 23, 13 } } } do
    local count, place = covered(t, function()
      gfx.polygon(square, { outline = width, alpha = 0.5 })
    end)
    t:equal({ count, place }, expected)
  end
  local _, place = covered(t, function()
    gfx.rect(4.3, 5.6, 30, 20, { radius = 6, outline = 2, alpha = 0.5 })
  end)
  t:equal(place, { 4, 6, 30, 20 })
end)
