local stage = require "stage"

local function band(column, row)
  return 0x400000 * column + 0x4000 * row
end

local function panel()
  return moth.sheet("strip.json").slices.panel
end

test("a slice follows its keys", function(t)
  local sheet = moth.sheet "strip.json"
  t:equal({ sheet:slice("hand", 1) == nil, sheet:slice("hand", 5) == nil, panel().data }, { true, true, "wood" })
  local hand = sheet:slice("hand", 3)
  t:equal({ hand.x, hand.y, hand.width, hand.height }, { 1, 2, 3, 4 })
  moth.spawn { image = hand, x = 20, y = 20 }
  t:equal(stage.place_of(t, 0x030000), { 17, 19, 3, 4 })
  moth.spawn { image = sheet:slice("hand", 4), x = 50, y = 50 }
  t:equal(stage.place_of(t, 0x040000), { 48, 48, 2, 2 }, "only the part inside the frame")
end)

test("a nine-slice keeps its borders", function(t)
  local object = moth.spawn { image = panel(), x = 10, y = 20, width = 100, height = 50 }
  t:equal(stage.place_of(t, band(1, 1)), { 10, 20, 2, 3 })
  t:equal({ stage.find(t, band(2, 2)) }, { 94 * 42, { 12, 23, 94, 42 } })
  t:equal(stage.place_of(t, band(3, 3)), { 106, 65, 4, 5 })
  local from_sheet = t:picture()
  object.image = moth.image("strip.png"):region(0, 8, 12, 12):nine_slice(2, 3, 4, 5)
  object.origin_x, object.origin_y = 0, 0
  t:ok(t:picture() == from_sheet)
  object.x, object.width = 110, -100
  t:equal(stage.place_of(t, band(3, 3)), { 10, 65, 4, 5 })
end)

test("borders that do not fit shrink together", function(t)
  moth.spawn { image = panel(), width = 3, height = 20, scale = 4 }
  t:equal(stage.place_of(t, band(1, 1)), { 0, 0, 4, 6 })
  t:equal(stage.place_of(t, band(3, 3)), { 4, 70, 8, 10 })
  t:equal(stage.find(t, band(2, 2)), 0)
end)

test("a nine-slice has no seams at any scale", function(t)
  local object = moth.spawn { image = panel(), flash = 1, alpha = 0.5 }
  for _ = 1, 40 do
    object.x, object.y, object.scale = math.random() * 20, math.random() * 20, 0.3 + math.random() * 2
    object.width, object.height = 4 + math.random() * 50, 4 + math.random() * 35
    local count, place = stage.find(t, 0x808080)
    t:equal(count, place[3] * place[4])
    t:near({ place[3], place[4] }, { object.width * object.scale, object.height * object.scale }, 1)
  end
end)

test("borders must fit in the image", function(t)
  t:fails(function()
    panel():nine_slice(6, 0, 7, 0)
  end, "right is 7")
end)
