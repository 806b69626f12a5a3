local stage = require "stage"

local gfx, color = moth.gfx, stage.color
local CORNER = { origin_x = 0, origin_y = 0 }

local function box(x, y, width, height, rgb, alpha, blend)
  local look = { width = width, height = height, color = rgb, alpha = alpha, blend = blend }
  look.origin_x, look.origin_y = 0, 0
  gfx.sprite("white.png", x, y, look)
end

local function show(image, x, y, blend)
  return moth.spawn { image = image, x = x, y = y, origin_x = 0, origin_y = 0, blend = blend }
end

local function held(image, x, y)
  return ("%02x%02x%02x%02x"):format(image:pixel(x, y))
end

local function difference(a, b)
  local most = 0
  for i = 1, #a do
    most = math.max(most, math.abs(a:byte(i) - b:byte(i)))
  end
  return most
end

test("a canvas starts transparent and keeps what is drawn", function(t)
  local canvas = moth.canvas(100, 70)
  show(canvas, 10, 10)
  t:equal({ canvas.width, canvas.height, held(canvas, 99, 69) }, { 100, 70, "00000000" })
  t:equal(stage.find(t, 0x204060), 128 * 96)
  canvas:draw(box, 2, 3, 4, 5, 0xff0000)
  t:equal(stage.place_of(t, 0xff0000), { 12, 13, 4, 5 })
  canvas:draw(box, 90, 60, 50, 50, 0x00ff00)
  t:equal(stage.place_of(t, 0x00ff00), { 100, 70, 10, 10 })
  t:equal(stage.place_of(t, 0xff0000), { 12, 13, 4, 5 })
  t:equal(moth.stats().draw_calls, 1)
  canvas:clear(0x0000ff)
  t:equal(stage.place_of(t, 0x0000ff), { 10, 10, 100, 70 })
  canvas:clear()
  t:equal(stage.find(t, 0x204060), 128 * 96)
end)

test("translucent drawing has the same colour directly and through a canvas", function(t)
  local LAYERS = 3
  local function paint(seed)
    math.randomseed(seed)
    for _ = 1, LAYERS do
      gfx.sprite(math.random(2) == 1 and "disc.png" or "half.png", math.random(50, 70), math.random(40, 60), {
        width = 70,
        height = 60,
        rotation = math.random() * 6,
        color = math.random(0, 0xffffff),
        alpha = math.random(),
      })
    end
    gfx.sprite("disc.png", 20, 20, { blend = "add", color = 0x804020 })
  end
  local canvas = moth.canvas(128, 96)
  for seed = 1, 8 do
    moth.draw = function()
      paint(seed)
    end
    t:step()
    local direct = t:picture()
    canvas:clear()
    canvas:draw(paint, seed)
    moth.draw = function()
      gfx.sprite(canvas, 0, 0, CORNER)
    end
    t:step()
    t:near(difference(t:picture(), direct), 0, LAYERS)
  end
end)

test("light on a transparent canvas is added, and never brightens by multiplying", function(t)
  local canvas = moth.canvas(8, 8)
  canvas:draw(box, 0, 0, 8, 8, 0x302010, 1, "add")
  show(canvas, 0, 0)
  show(canvas, 10, 0, "add")
  show(canvas, 20, 0, "multiply")
  t:equal({ color(t, 1, 1), color(t, 11, 1), color(t, 21, 1) }, { "506070", "506070", "204060" })
end)

test("a lighting mask is redrawn in each frame", function(t)
  local mask, lamp = moth.canvas(128, 96), 10
  stage.box(0, 0, 128, 96, 0xffffff)
  function moth.draw()
    mask:clear(0x202020)
    mask:draw(box, lamp, 10, 20, 20, 0x604020, 1, "add")
    gfx.sprite(mask, 64, 48, { blend = "multiply" })
  end
  for _ = 1, 4 do
    lamp = lamp + 25
    t:step()
    t:equal(stage.place_of(t, 0x806040), { lamp, 10, math.min(20, 128 - lamp), 20 })
    t:equal(color(t, 0, 0), "202020")
  end
end)

test("a sprite shows what its canvas held when it was drawn", function(t)
  for _, width in ipairs { 8, 2100 } do
    local canvas = moth.canvas(width, 8)
    local part = canvas:region(0, 0, 8, 8)
    function moth.draw()
      canvas:clear(0xff0000)
      gfx.sprite(part, 0, 0, CORNER)
      canvas:draw(box, 0, 0, 4, 8, 0x00ff00)
      gfx.sprite(part, 10, 0, CORNER)
      canvas:set_pixel(0, 0, 0x0000ff)
      gfx.sprite(part, 20, 0, CORNER)
      canvas:clear(0xffffff)
      gfx.sprite(part, 30, 0, CORNER)
      canvas:write(function() end)
    end
    for _ = 1, 3 do
      t:step()
      local row = {}
      for i, x in ipairs { 0, 10, 17, 20, 21, 27, 30 } do
        row[i] = color(t, x, 0)
      end
      t:equal(table.concat(row, " "), "ff0000 00ff00 ff0000 0000ff 00ff00 ff0000 ffffff")
    end
  end
end)

test("a canvas can be drawn into itself", function(t)
  local canvas = moth.canvas(200, 1)
  canvas:set_pixel(0, 0, 0xff0000)
  for _, shift in ipairs { 1, 2, 4, 8, 16, 32, 64 } do
    canvas:draw(gfx.sprite, canvas, shift, 0, CORNER)
  end
  t:equal({ held(canvas, 127, 0), held(canvas, 128, 0) }, { "ff0000ff", "00000000" })
end)

test("canvases nest, also in an object's draw method, and things happen in order", function(t)
  local outer, inner = moth.canvas(8, 8), moth.canvas(2, 2)
  local function compose()
    box(0, 0, 8, 8, 0xffffff)
    outer:clear(0x101010)
    for i, rgb in ipairs { 0xff0000, 0x00ff00 } do
      inner:draw(box, 0, 0, 2, 2, rgb)
      gfx.sprite(inner, i * 2, 0, CORNER)
    end
    outer:draw(box, 5, 0, 1, 1, 0x0000ff)
  end
  local function draw()
    outer:draw(compose)
    gfx.sprite(outer, 0, 0, CORNER)
  end
  moth.spawn { x = 50, y = 40, scale = 2, draw = draw }
  t:equal(stage.place_of(t, 0xffffff), nil)
  t:equal(color(t, 51, 50), "101010")
  t:equal({ held(outer, 2, 0), held(outer, 4, 0), held(outer, 5, 0) }, { "ff0000ff", "00ff00ff", "0000ffff" })
end)

test("random changes agree with a list of pixels", function(t)
  local SIDE = 70
  local canvases, models = {}, {}
  for i = 1, 3 do
    canvases[i], models[i] = moth.canvas(SIDE, SIDE), {}
  end
  local function fill(model, left, top, width, height, color_at)
    local copy = {}
    for at = 0, SIDE * SIDE - 1 do
      local x, y = at % SIDE - left, math.floor(at / SIDE) - top
      copy[at] = x >= 0 and x < width and y >= 0 and y < height and color_at(x, y) or model[at]
    end
    return copy
  end
  for _ = 1, 120 do
    local to, from, rgb = math.random(3), math.random(3), math.random(0, 0xffffff)
    local x, y, action = math.random(0, SIDE - 1), math.random(0, SIDE - 1), math.random(8)
    local function flat()
      return rgb
    end
    if action == 1 then
      canvases[to]:clear()
      models[to] = {}
    elseif action == 2 then
      canvases[to]:write(flat, x, y)
      models[to] = fill(models[to], x, y, SIDE, SIDE, flat)
    elseif action <= 5 then
      canvases[to]:draw(box, x, y, 9, 30, rgb)
      models[to] = fill(models[to], x, y, 9, 30, flat)
    else
      canvases[to]:draw(gfx.sprite, canvases[from], x - 30, y - 30, CORNER)
      models[to] = fill(models[to], x - 30, y - 30, SIDE, SIDE, function(u, v)
        return models[from][v * SIDE + u]
      end)
    end
    local object = show(canvases[to], 0, 0)
    local picture = t:picture()
    for at = 0, SIDE * SIDE - 1, 3 do
      local index = (math.floor(at / SIDE) * 128 + at % SIDE) * 3
      local r, g, b = picture:byte(index + 1, index + 3)
      t:equal(r * 0x10000 + g * 0x100 + b, models[to][at] or 0x204060)
    end
    moth.destroy(object)
  end
end)

test("an error inside canvas:draw leaves the pen where it was", function(t)
  local canvas = moth.canvas(4, 4)
  function moth.draw()
    t:equal({ pcall(canvas.draw, canvas, error, "stop", 0) }, { false, "stop" })
    t:ok(not coroutine.resume(coroutine.create(canvas.draw), canvas, coroutine.yield))
    box(20, 20, 3, 3, 0xff0000)
  end
  t:equal(stage.place_of(t, 0xff0000), { 20, 20, 3, 3 })
  t:ok(not pcall(box, 0, 0, 1, 1))
end)

test("canvas:draw takes the random numbers of its caller", function(t)
  local canvas, inside = moth.canvas(4, 4), nil
  local function roll()
    inside = math.random()
  end
  math.randomseed(7)
  local first, second = math.random(), math.random()
  math.randomseed(7)
  canvas:draw(roll)
  t:equal(inside, first)
  function moth.draw()
    canvas:draw(roll)
  end
  t:picture()
  t:equal(math.random(), second)
end)

test("draw_world draws the objects through a camera of its own", function(t)
  local map = moth.canvas(40, 40, { filter = "nearest" })
  stage.box(1000, 2000, 40, 80, 0xff0000, { static = true })
  stage.box(1040, 2000, 40, 40, 0x00ff00, { layer = 2 })
  moth.spawn {
    x = 960,
    y = 1960,
    draw = function()
      box(0, 0, 8, 8, 0x0000ff)
    end,
  }
  moth.layer(5, { screen = true })
  stage.box(0, 0, 30, 30, 0xffffff, { layer = 5 })
  show(map, 50, 50).layer = 5
  local view = { x = 1000, y = 2000, zoom = 0.25 }
  map:draw_world(view)
  t:equal(stage.place_of(t, 0xff0000), { 70, 70, 10, 20 })
  t:equal(stage.place_of(t, 0x00ff00), { 80, 70, 10, 10 })
  t:equal(stage.place_of(t, 0x0000ff), { 60, 60, 2, 2 })
  t:equal(stage.place_of(t, 0xffffff), { 0, 0, 30, 30 })

  function moth.draw()
    map:clear()
    map:draw_world { x = 1000, y = 2000, zoom = 0.25, min_layer = 1, max_layer = 2 }
    gfx.sprite(map, 0, 50, CORNER)
    t:equal({ moth.camera:to_screen(3, 4) }, { 3, 4 })
  end
  t:step()
  t:equal(color(t, 35, 75) .. color(t, 25, 75), "00ff00204060")
end)

test("pixel data comes as bytes, a list or a function", function(t)
  local expected = { "ff0000ff", "00ff00ff", "00000000", "ffffff80" }
  local list = { 0xff0000, { 0, 1, 0 }, false, { 1, 1, 1, 0.5 } }
  for _, data in ipairs {
    "\255\0\0\255\0\255\0\255\9\9\9\0\255\255\255\128",
    list,
    function(x, y)
      return list[y * 2 + x + 1]
    end,
  } do
    local image = moth.pixels(2, 2, data)
    t:equal({ held(image, 0, 0), held(image, 1, 0), held(image, 0, 1), held(image, 1, 1) }, expected)
    local object = show(image, 0, 0)
    t:equal(color(t, 0, 0) .. color(t, 0, 1), "ff0000204060")
    image:write("\1\2\3\255", 0, 1, 1, 1)
    t:equal(color(t, 0, 0) .. color(t, 0, 1), "ff0000010203")
    moth.destroy(object)
  end
end)

test("the pixels of a file and of a region can be read", function(t)
  t:equal(held(moth.image("corners.png"):region(1, 0, 1, 2), 0, 0), "00ff00ff")
  local r, g, b, a = moth.image("half.png"):pixel(7, 7)
  t:near(math.abs(r - 200) + math.abs(g - 100) + math.abs(b - 50), 0, 3)
  t:equal(a, 128)
end)

test("a canvas outlives the game's references while it is shown or drawn into", function(t)
  moth.canvas(300, 300):draw(function()
    collectgarbage()
    box(0, 0, 5, 5)
  end)
  function moth.draw()
    gfx.sprite(moth.pixels(1, 1, { 0xff0000 }), 0, 0, CORNER)
    collectgarbage()
    moth.pixels(1, 1, { 0x00ff00 })
  end
  t:equal(color(t, 0, 0), "ff0000")
end)

test("mistakes are named", function(t)
  local canvas = moth.canvas(4, 4)
  local function refuses(part, ...)
    local ok, message = pcall(...)
    t:ok(not ok and message:find(part, 1, true), tostring(message))
  end
  local function recurse()
    canvas:draw(recurse)
  end
  refuses("moth.canvas: width is 0", moth.canvas, 0, 4)
  refuses("moth.canvas: height is NaN", moth.canvas, 4, 0 / 0)
  refuses("from 1 to 8192", moth.canvas, 1e9, 4)
  refuses('did you mean "mipmaps"', moth.canvas, 4, 4, { mipmap = true })
  refuses("moth.image: mipmaps is 1", moth.image, "white.png", { mipmaps = 1 })
  refuses("call it with a colon", canvas.draw, recurse)
  refuses("call it with a colon", canvas.clear, canvas:region(0, 0, 1, 1))
  refuses("expected a function", canvas.draw, canvas, 3)
  refuses("nested more than 32 deep", recurse)
  refuses("canvas:clear: the color is the string", canvas.clear, canvas, "red")
  refuses("has 255, expected a number from 0 to 1", canvas.clear, canvas, { 255, 0, 0 })
  refuses("canvas:set_pixel: x is 4", canvas.set_pixel, canvas, 4, 0, 0)
  refuses("image:pixel: y is -1", canvas.pixel, canvas, 0, -1)
  refuses("has 3 bytes, expected 64", canvas.write, canvas, "abc")
  refuses("has 1 colors, expected 4", moth.pixels, 2, 2, { 0 })
  refuses("canvas:write: width is 4", canvas.write, canvas, "", 1, 0, 4, 1)
  refuses("canvas:draw_world: zoom is 0", canvas.draw_world, canvas, { zoom = 0 })
  local mirror = moth.spawn {
    draw = function()
      canvas:draw_world()
    end,
  }
  refuses("from the draw method of an object", canvas.draw_world, canvas)
  moth.destroy(mirror)
end)

local function shake_and_follow()
  local hero = moth.spawn { y = 48, update = function(self) self.x = self.x + 8 end }
  moth.camera:follow(hero)
  moth.camera:shake(9, 1)
  stage.box(20, 40, 6, 6, 0xff0000, { layer = 1 })
end

test("draw_world in a frame takes the view of that frame", function(t)
  local copy, copying = moth.canvas(128, 96), false
  shake_and_follow()
  function moth.draw()
    if copying then
      copy:clear(0x204060)
      copy:draw_world { zoom = moth.camera.zoom }
      show(copy, 0, 0)
    end
  end
  for tick = 1, 4 do
    moth.camera.zoom = 1 + tick / 8
    t:step()
    for _, between in ipairs { 0.25, 1 } do
      copying = false
      local direct = t:picture { between = between }
      copying = true
      t:ok(t:picture { between = between } == direct, "tick " .. tick)
    end
  end
end)

test("draw_world in a tick takes the view that the tick ends with", function(t)
  local glow = moth.canvas(128, 96)
  shake_and_follow()
  moth.layer(5, { screen = true })
  moth.spawn { image = glow, origin_x = 0, origin_y = 0, layer = 5, blend = "add", flash = 1, flash_color = 0x00ff00 }
  function moth.late_update()
    glow:clear()
    glow:draw_world { min_layer = 1, max_layer = 1 }
  end
  for _ = 1, 4 do
    t:step()
    t:equal({ table.unpack(stage.place_of(t, 0xffff00), 3) }, { 6, 6 })
  end
end)
