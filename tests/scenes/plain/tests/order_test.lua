local stage = require "stage"
local box, color = stage.box, stage.color

test("layer, then order, then spawning decide what is in front", function(t)
  local first = box(0, 0, 9, 9, 0xff0000)
  local second = box(0, 0, 9, 9, 0x00ff00)
  t:equal(color(t, 1, 1), "00ff00")
  first.order = 0.5
  t:equal(color(t, 1, 1), "ff0000")
  first.layer, second.order = -1, -1e9
  t:equal(color(t, 1, 1), "00ff00")
end)

test("overlapping pairs keep their order while others come and go", function(t)
  local images = { moth.image("own_texture.png"):region(0, 0, 8, 8), moth.image "blue.png", moth.image "red.png" }
  local colors, expected, others = { "04004d", "0000ff", "ff0000" }, {}, {}
  for i = 1, 12 do
    local back, front = i % 3 + 1, (i + (i > 6 and 1 or 2)) % 3 + 1
    moth.spawn { image = images[back], x = 12 * i, y = 10 }
    others[i] = moth.spawn { image = images[front], x = 12 * i, y = 60 }
    moth.spawn { image = images[front], x = 12 * i, y = 10 }
    expected[i] = colors[front]
  end
  for _ = 1, 20 do
    moth.destroy(table.remove(others, math.random(#others)))
    others[#others + 1] = moth.spawn { image = images[math.random(3)], x = math.random(150), y = 60 }
    t:step()
    for i = 1, 12 do
      t:equal(color(t, 12 * i, 10), expected[i])
    end
  end
end)

test("sprites that do not overlap are grouped by texture", function(t)
  local images = { moth.image("own_texture.png"):region(0, 0, 8, 8), moth.image "red.png" }
  for i = 0, 299 do
    moth.spawn { image = images[i % 2 + 1], x = i % 20 * 8 + 4, y = math.floor(i / 20) * 8 + 4 }
  end
  t:equal({ moth.stats().sprites, moth.stats().draw_calls }, { 300, 2 })
  t:equal(stage.find(t, 0xff0000), 150 * 64)
end)

for _, far in ipairs { 0, 1000000, -1000000 } do
  test("a y-sorted layer is right at y = " .. far, function(t)
    moth.layer(0, { sort = "y" })
    moth.camera.y = far + 60
    for _, i in ipairs { 3, 9, 0, 7, 1, 8, 2, 6, 4, 5 } do
      box(0, far + i - 5 + 10, 9, 20, i + 1, { order = -i })
    end
    for i = 0, 9 do
      t:equal(select(3, t:pixel(1, 5 + i)), i + 1)
    end
  end)
end

test("in a y-sorted layer a family sorts by its root, and ties go by order", function(t)
  moth.layer(0, { sort = "y" })
  local root = moth.spawn { y = 30 }
  box(0, -30, 9, 50, 0xff0000, { parent = root })
  box(0, 20, 20, 20, 0x00ff00, { order = 1 })
  box(10, 20, 20, 20, 0x0000ff)
  t:equal({ color(t, 1, 25), color(t, 15, 25) }, { "ff0000", "00ff00" })
end)

test("a texture-sorted layer goes by first use of the file", function(t)
  moth.layer(0, { sort = "texture" })
  moth.spawn { image = "blue.png", x = 50, y = 50 }
  moth.spawn { image = "red.png", x = 10, y = 10 }
  moth.spawn { image = "blue.png", x = 10, y = 10, order = 5 }
  moth.spawn { image = "blue.png", x = 50, y = 50, order = -1, color = 0x000080 }
  t:equal({ color(t, 10, 10), color(t, 50, 50) }, { "ff0000", "0000ff" })
  for i = 1, 20 do
    moth.spawn { image = i % 2 == 0 and "own_texture.png" or "half.png", x = 100, y = 100 }
  end
  t:equal(moth.stats().draw_calls, 2)
end)

test("children without a layer sort with their parent", function(t)
  local parent = box(0, 0, 20, 9, 0xff0000, { layer = 2 })
  local later = box(0, 0, 5, 9, 0xffffff, { layer = 2 })
  box(0, 0, 10, 9, 0x00ff00, { parent = parent, order = 99 })
  box(0, 0, 30, 9, 0x0000ff, { parent = parent, order = -1 })
  box(0, 0, 40, 9, 0x808080, { parent = parent, layer = 0, order = 99 })
  local function row()
    return { color(t, 1, 1), color(t, 7, 1), color(t, 15, 1), color(t, 25, 1), color(t, 35, 1) }
  end
  t:equal(row(), { "ffffff", "00ff00", "ff0000", "0000ff", "808080" })
  later.layer = 1
  t:equal(row()[1], "00ff00")
end)

test("a layer from the kind counts as the child's own", function(t)
  local Shadow = moth.kind { layer = 0, image = "blue.png" }
  local parent = moth.spawn { image = "red.png", x = 10, y = 10, layer = 1 }
  moth.spawn(moth.kind(Shadow, {}), { parent = parent })
  t:equal(color(t, 10, 10), "ff0000")
end)

test("random scenes give the painter's picture", function(t)
  moth.layer(1, { sort = "y" })
  local boxes = {}
  for i = 1, 600 do
    local fields = { layer = math.random(0, 2), order = math.random(-2, 2), static = math.random() < 0.5 }
    boxes[i] = box(math.random(-9, 159), math.random(-9, 119), math.random(30), math.random(30), i, fields)
  end
  for _ = 1, 200 do
    moth.destroy(table.remove(boxes, math.random(#boxes)))
  end
  table.sort(boxes, function(a, b)
    if a.layer ~= b.layer then
      return a.layer < b.layer
    elseif a.layer == 1 and a.y ~= b.y then
      return a.y < b.y
    end
    return a.order < b.order
  end)
  local painted = {}
  for i = 1, 160 * 120 do
    painted[i] = "\0\0\0"
  end
  for _, b in ipairs(boxes) do
    for y = math.max(b.y, 0), math.min(b.y + b.height, 120) - 1 do
      for x = math.max(b.x, 0), math.min(b.x + b.width, 160) - 1 do
        painted[160 * y + x + 1] = string.char(0, math.floor(b.color / 256), b.color % 256)
      end
    end
  end
  t:ok(t:picture() == table.concat(painted))
end)

test("draw methods draw at their object's place, and moth.draw on top", function(t)
  local parent = moth.spawn { x = 40, y = 40, scale = 2, alpha = 0.4 }
  moth.spawn {
    parent = parent,
    draw = function()
      moth.gfx.sprite("red.png", 10, 0, { alpha = 0.5 })
    end,
  }
  box(60, 0, 50, 120, 0x00ff00)
  moth.camera.y = 70
  function moth.draw()
    moth.gfx.sprite("blue.png", 100, 100)
    moth.gfx.sprite("white.png", 0, 0, { width = 4, height = 2, origin_x = 0, origin_y = 0, color = 0x123456 })
  end
  t:equal(stage.place_of(t, 0x330000), { 52, 22, 8, 16 })
  t:equal(stage.place_of(t, 0x0000ff), { 96, 96, 8, 8 })
  t:equal(stage.place_of(t, 0x123456), { 0, 0, 4, 2 })
  t:fails(function() moth.gfx.sprite("red.png", 0, 0) end, "only inside moth.draw")
end)
