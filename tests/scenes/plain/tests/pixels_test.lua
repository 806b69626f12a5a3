local stage = require "stage"
local box, color = stage.box, stage.color

local function nearest(path)
  return moth.image(path, { filter = "nearest" })
end

local function corners(t, left, top)
  local found = {}
  for i, at in ipairs { { 5, 5 }, { 15, 5 }, { 5, 15 }, { 15, 15 } } do
    found[i] = color(t, left + at[1], top + at[2])
  end
  return table.concat(found, " ")
end

test("a sprite is centred on its position", function(t)
  moth.spawn { image = "red.png", x = 20, y = 30 }
  t:equal({ stage.find(t, 0xff0000) }, { 64, { 16, 26, 8, 8 } })
  t:equal({ t:pixel(0, 0) }, { 0, 0, 0, 255 })
end)

test("a pixel is covered when its centre is inside", function(t)
  box(10.4, 10.6, 5.2, 4.8, 0xff0000)
  t:equal(stage.place_of(t, 0xff0000), { 10, 11, 6, 4 })
end)

test("origin, size and scale combine", function(t)
  moth.spawn { image = "red.png", x = 50, y = 50, width = 10, origin_x = 1, origin_y = 0.25, scale = 2, scale_y = 1.5 }
  t:equal(stage.place_of(t, 0xff0000), { 30, 44, 20, 24 })
end)

test("rotation is clockwise and a negative scale flips", function(t)
  local sprite = moth.spawn { image = nearest "corners.png", x = 50, y = 50, scale = 10 }
  t:equal(corners(t, 40, 40), "ff0000 00ff00 0000ff ffffff")
  sprite.rotation = math.pi / 2
  t:equal(corners(t, 40, 40), "0000ff ff0000 ffffff 00ff00")
  sprite.rotation, sprite.scale_x = 0, -1
  t:equal(corners(t, 40, 40), "00ff00 ff0000 ffffff 0000ff")
  sprite.scale_x, sprite.scale_y = 1, -1
  t:equal(corners(t, 40, 40), "0000ff ffffff ff0000 00ff00")
end)

test("a turned sprite covers the pixels inside it", function(t)
  local angle = 0.4
  moth.spawn { image = "white.png", x = 80.3, y = 60.1, width = 70, height = 30, rotation = angle }
  local picture = t:picture()
  for y = 0, 119 do
    for x = 0, 159 do
      local dx, dy = x + 0.5 - 80.3, y + 0.5 - 60.1
      local along, across = dx * math.cos(angle) + dy * math.sin(angle), dy * math.cos(angle) - dx * math.sin(angle)
      local depth = math.min(35 - math.abs(along), 15 - math.abs(across))
      if math.abs(depth) > 0.002 then
        t:equal(picture:byte(3 * (160 * y + x) + 1), depth > 0 and 255 or 0, x .. ", " .. y)
      end
    end
  end
end)

test("the linear filter mixes neighbouring texels", function(t)
  moth.spawn { image = "corners.png", origin_x = 0, origin_y = 0, scale = 4 }
  -- The centre of pixel 3 is 3/8 of the way from the first texel's centre to the second's.
  t:near({ t:pixel(3, 0) }, { 255 * 5 / 8, 255 * 3 / 8, 0, 255 }, 0.5)
  t:equal(color(t, 0, 0), "ff0000")
end)

test("translucent pixels blend in the stored colour space", function(t)
  box(0, 0, 50, 50, 0x2040f0)
  moth.spawn { image = "half.png", x = 10, y = 10 }
  local a = 128 / 255
  t:near({ t:pixel(10, 10) }, { 200 * a + 0x20 * (1 - a), 100 * a + 0x40 * (1 - a), 50 * a + 0xf0 * (1 - a), 255 }, 1.5)
end)

test("tint, alpha and flash", function(t)
  local sprite = box(0, 0, 9, 9, 0x804020)
  t:equal(color(t, 1, 1), "804020")
  sprite.color = { 1, 0.2, 0 }
  t:equal(color(t, 1, 1), "ff3300")
  sprite.color[3] = 0.4
  t:equal(color(t, 1, 1), "ff3366")
  sprite.alpha = 0.2
  t:near({ t:pixel(1, 1) }, { 51, 10.2, 20.4, 255 }, 1)
  sprite.alpha, sprite.flash = 7, 1
  t:equal(color(t, 1, 1), "ffffff")
  sprite.flash, sprite.flash_color = 0.5, 0x0000ff
  t:near({ t:pixel(1, 1) }, { 127.5, 25.5, 178.5, 255 }, 1)
end)

test("a flash keeps the picture's outline", function(t)
  moth.spawn { image = "disc.png", x = 16, y = 16, color = 0x0000ff, flash = 1, flash_color = 0xff0000 }
  t:equal({ color(t, 16, 16), color(t, 1, 1) }, { "ff0000", "000000" })
end)

test("the three blend modes", function(t)
  box(0, 0, 50, 50, 0x80c040)
  box(0, 0, 10, 10, 0x4080ff, { blend = "add" })
  box(10, 0, 10, 10, 0x4080ff, { blend = "multiply" })
  box(20, 0, 10, 10, 0x000000, { blend = "multiply", alpha = 0.25 })
  t:equal(color(t, 5, 5), "c0ffff")
  t:near({ t:pixel(15, 5) }, { 0x80 * 0x40 / 255, 0xc0 * 0x80 / 255, 0x40, 255 }, 1)
  t:near({ t:pixel(25, 5) }, { 0x60, 0x90, 0x30, 255 }, 1)
end)

test("adding does not cost a draw call", function(t)
  for i = 1, 10 do
    box(i, 0, 10, 10, 0x101010, { blend = i % 2 == 0 and "add" or "alpha" })
  end
  t:equal({ moth.stats().sprites, moth.stats().draw_calls }, { 10, 1 })
end)

test("regions and grids cut an image", function(t)
  local cells = nearest("corners.png"):grid(1, 1)
  t:equal({ #cells, cells[1].width, cells[1].height }, { 4, 1, 1 })
  for i, cell in ipairs(cells) do
    moth.spawn { image = cell, x = (i - 1) % 2 * 10 + 5, y = i > 2 and 15 or 5, scale = 10 }
  end
  t:equal(corners(t, 0, 0), "ff0000 00ff00 0000ff ffffff")
  local inner = moth.image("tiles.png"):region(8, 8, 32, 32):region(8, 8, 16, 16)
  moth.spawn { image = inner, x = 100, y = 60, scale = 3.5 }
  t:equal(stage.find(t, 0x00ff00), 100 + 56 * 56)
  t:fails(function() inner:region(10, 0, 7, 1) end, "width is 7, expected a whole number from 1 to 6")
end)

test("a repeating image tiles its size", function(t)
  local image = moth.image("corners.png", { filter = "nearest", wrap = "repeat" })
  moth.spawn { image = image, x = -2000000, origin_x = 0, origin_y = 0, width = 200004, height = 4, scale = 10 }
  t:equal(corners(t, 0, 0), "ff0000 00ff00 0000ff ffffff")
  t:equal(corners(t, 20, 20), "ff0000 00ff00 0000ff ffffff")
  t:equal({ color(t, 40, 5), color(t, 5, 40) }, { "000000", "000000" })
end)

test("an image wider than a page shows its far end", function(t)
  moth.spawn { image = "own_texture.png", x = -2000, origin_x = 0, origin_y = 0 }
  for x = 0, 99 do
    t:equal({ t:pixel(x, 4) }, { (2000 + x) % 256, math.floor((2000 + x) / 256), 77, 255 })
  end
  t:equal(color(t, 100, 4), "000000")
end)

for _, filter in ipairs { "nearest", "linear" } do
  for _, rotation in ipairs { 0, 0.3, math.pi / 4 } do
    test(("tiles have no seams: %s, turned by %.2f"):format(filter, rotation), function(t)
      stage.check_seams(t, filter, rotation)
    end)
  end
end

test("a white disc has no dark fringe", function(t)
  box(0, 0, 160, 120, 0xffffff)
  for i = 1, 12 do
    moth.spawn { image = "disc.png", x = 13.3 * i, y = 9.7 * i, rotation = i * 0.7, scale = 0.2 * i }
  end
  t:equal(t:picture():find("[^\254\255]"), nil)
end)

test("the world looks the same a million pixels out", function(t)
  local sprite = moth.spawn { image = "disc.png", x = 80.25, y = 60.125, rotation = 0.5, scale = 2.3 }
  local near = t:picture()
  sprite.x, sprite.y = sprite.x + 1e6, sprite.y - 1e6
  moth.camera.x, moth.camera.y = 80 + 1e6, 60 - 1e6
  t:ok(t:picture() == near)
  t:ok(near:find("\255"))
end)

test("what is out of view or invisible is not queued", function(t)
  box(0, 0, 5, 5)
  box(-5, 0, 5, 5)
  box(160, 0, 5, 5)
  box(0, 0, 5, 5, 0xffffff, { visible = false })
  box(0, 0, 5, 5, 0xffffff, { alpha = 0 })
  box(0, 0, 5, 5, 0xffffff, { scale = 0 })
  box(1e300, -1e300, 1e300, 5, 0xffffff, { rotation = 1e300 })
  t:equal(moth.stats().sprites, 1)
end)

test("every way of drawing, together", function(t)
  box(0, 0, 160, 120, 0x304050)
  for i = 0, 23 do
    moth.spawn {
      image = ({ "disc.png", "corners.png", nearest "corners.png", "half.png" })[i % 4 + 1],
      x = 17 + i % 6 * 25.3,
      y = 18 + math.floor(i / 6) * 28.1,
      width = 26,
      height = 20,
      rotation = i * 0.3,
      color = i % 5 == 0 and 0xffc060 or 0xffffff,
      flash = i % 7 == 0 and 0.5 or 0,
      blend = ({ "alpha", "add", "multiply" })[i % 3 + 1],
    }
  end
  t:snapshot("mixed")
end)
