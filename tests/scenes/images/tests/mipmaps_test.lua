local stage = require "stage"

-- The least and greatest red in a rectangle of the screen.
local function range(t, left, top, width, height)
  local picture, least, most = t:picture(), 255, 0
  for y = top, top + height - 1 do
    for x = left, left + width - 1 do
      local red = picture:byte((y * moth.width + x) * 3 + 1)
      least, most = math.min(least, red), math.max(most, red)
    end
  end
  return least, most
end

local function check_grey(t, message)
  local least, most = range(t, 60, 44, 8, 8)
  t:ok(least >= 120 and most <= 135, ("%s: %d to %d"):format(message, least, most))
end

test("fine detail drawn small is an even grey, at any place, turn and stretch", function(t)
  local checker = moth.image("checker.png")
  local object = moth.spawn {}
  for i = 1, 60 do
    object.image = i % 2 == 0 and "checker.png" or checker:region(i, 3, 255 - i, 251)
    object.x, object.y, object.rotation = 64 + math.random(), 48 + math.random(), i % 3 * math.random()
    object.scale_x = 0.08 + math.random() * 0.42
    object.scale_y = i % 4 == 0 and -1.5 or object.scale_x
    check_grey(t, "round " .. i)
  end
end)

test("a repeating image has them too, and keeps its period", function(t)
  local image = moth.pixels(21, 2, function(x, y)
    return x < 7 and 0xffffff or x % 2 == y and 0x404040 or 0
  end, { wrap = "repeat" })
  moth.spawn { image = image, width = 4000, height = 4000, scale = 1 / 3, origin_x = 0, origin_y = 0 }
  for x = 0, 119, 7 do
    t:ok(range(t, x + 1, 0, 1, 90) > 200)
    local least, most = range(t, x + 4, 0, 2, 90)
    t:ok(least >= 28 and most <= 38, ("%d to %d"):format(least, most))
  end
end)

test("they are off for the nearest filter and for canvases, unless asked for", function(t)
  local function copy(options)
    local canvas = moth.canvas(256, 256, options)
    canvas:draw(moth.gfx.sprite, "checker.png", 128, 128)
    return canvas
  end
  local object = moth.spawn { x = 64.1, y = 48.2, scale = 0.29 }
  local without = { moth.image("checker.png", { mipmaps = false }), moth.image("checker.png", { filter = "nearest" }) }
  for _, image in ipairs { without[1], without[2], copy() } do
    object.image = image
    local least, most = range(t, 60, 44, 8, 8)
    t:ok(most - least > 100)
  end
  object.image = moth.image("checker.png", { filter = "nearest", mipmaps = true })
  check_grey(t, "nearest")
  object.image = copy { mipmaps = true }
  check_grey(t, "canvas")
  object.image:draw(moth.gfx.sprite, "white.png", 128, 128, { scale = 256 })
  t:equal(range(t, 60, 44, 8, 8), 255)
end)

test("tiles of any size neither bleed nor leave seams", function(t)
  moth.layer(-1, { screen = true })
  stage.box(0, 0, moth.width, moth.height, 0xff0000, { layer = -1 })
  local green = ("\0\255\0"):rep(moth.width * moth.height)
  for round = 1, 24 do
    local width, height, left = math.random(17, 90), math.random(17, 90), math.random(1, 9)
    local sheet = moth.pixels(100, 100, function(x, y)
      return x >= left and x < left + width and y >= 5 and y < 5 + height and 0x00ff00 or 0xff00ff
    end)
    local tile, zoom = sheet:region(left, 5, width, height), 0.05 + math.random() * 0.7
    local root = moth.spawn { x = math.random(), y = math.random(), scale = zoom, rotation = round % 3 * 0.4 }
    local reach = math.ceil(170 / zoom / math.min(width, height))
    function root.draw()
      for y = -reach, reach do
        for x = -reach, reach do
          moth.gfx.sprite(tile, x * width, y * height)
        end
      end
    end
    t:ok(t:picture() == green, ("%dx%d at %g"):format(width, height, zoom))
    moth.destroy(root)
  end
end)

test("a white disc over white has no dark fringe", function(t)
  stage.box(0, 0, 128, 96, 0xffffff)
  for i = 0, 11 do
    moth.spawn { image = "disc.png", x = 10 + i * 10, y = 48, scale = 0.8 ^ i, rotation = i }
  end
  t:ok(range(t, 0, 0, 128, 96) >= 254)
end)

test("while the scale changes, a blob keeps its place and light, and does not pop", function(t)
  stage.box(0, 0, 128, 96, 0)
  local image = moth.pixels(151, 101, function(x, y)
    local level = 1.5 - math.sqrt((x - 90) ^ 2 + (y - 40) ^ 2) / 20
    return 0xffffff, math.max(0, math.min(1, level))
  end)
  local whole = 0
  for at = 0, 151 * 101 - 1 do
    whole = whole + select(4, image:pixel(at % 151, math.floor(at / 151)))
  end
  local blob = moth.spawn { image = image, x = 64, y = 48, origin_x = 90.5 / 151, origin_y = 40.5 / 101 }
  local before
  while blob.scale > 0.15 do
    local picture, sum, moment_x, moment_y, jump = t:picture(), 0, 0, 0, 0
    for y = 16, 79 do
      for x = 32, 95 do
        local index = (y * 128 + x) * 3 + 1
        local red = picture:byte(index)
        sum, moment_x, moment_y = sum + red, moment_x + red * (x + 0.5), moment_y + red * (y + 0.5)
        jump = math.max(jump, math.abs(red - (before or picture):byte(index)))
      end
    end
    t:near(moment_x / sum, 64, 0.05)
    t:near(moment_y / sum, 48, 0.05)
    t:near(sum / blob.scale ^ 2 / whole, 1, 0.02)
    t:near(jump, 0, 16) -- the change of scale alone gives 4
    before, blob.scale = picture, blob.scale * 0.99
  end
end)

test("half the size is the mean of four pixels", function(t)
  local reds = {}
  for i = 1, 16 * 16 do
    reds[i] = math.random(0, 255) * 0x10000
  end
  moth.spawn { image = moth.pixels(16, 16, reds), x = 4, y = 4, scale = 0.5 }
  for at = 0, 63 do
    local x, y = at % 8, math.floor(at / 8)
    local i = y * 32 + x * 2 + 1
    t:near(t:pixel(x, y), (reds[i] + reds[i + 1] + reds[i + 16] + reds[i + 17]) / 0x40000, 0.5)
  end
end)

test("those that were dropped for new ones come back the same", function(t)
  local checker = moth.image("checker.png")
  local object = moth.spawn { image = checker, x = 64, y = 48, scale = 0.7 }
  local first = t:picture()
  for i = 1, 200 do
    object.image = checker:region(i % 16, math.floor(i / 16), 240, 240)
    t:step()
    moth.stats()
  end
  object.image = checker
  t:ok(t:picture() == first)
end)
