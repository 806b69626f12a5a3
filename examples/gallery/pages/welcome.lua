-- Tiles, sprites, text, shapes and particles share one queue, and so one draw call.
local cast = require "cast"
local theme = require "theme"

local page = { title = "", caption = "" }

local TITLE = theme.body:with { size = 72, shadow = { 0, 4 }, shadow_color = 0x4a3a8c }
local FIREFLIES = moth.emitter {
  image = "art/spark.png", burst = 20, rate = 8, width = 640, height = 220,
  life = { 2, 4 }, speed = { 3, 12 }, scale = { 0.2, 0.5 },
  sizes = { 0, 1, 1, 0 }, colors = { theme.gold, theme.mint },
}

local function make_ground()
  local map = moth.map {
    columns = 20, rows = 3, tile_width = 64, layers = { "ground" }, tilesets = { "maps/garden.png" },
  }
  local ground = map:layer("ground")
  ground:fill(0, 1, 20, 1, 2)
  ground:fill(0, 2, 20, 1, 1)
  for _, column in ipairs { 0, 2, 4, 7, 9, 11, 15, 17, 19 } do
    ground:set(column, 0, 9 + column % 3)
  end
  return map
end

local function draw_moon()
  moth.gfx.circle(0, 0, 34, { color = theme.cream, alpha = 0.08 })
  moth.gfx.circle(0, 0, 24, { color = theme.cream })
  moth.gfx.circle(-8, -6, 5, { color = 0xecd9b8 })
  moth.gfx.circle(8, 9, 3.5, { color = 0xecd9b8 })
end

function page.build(root)
  moth.spawn { parent = root, draw = draw_moon, x = 556, y = 64 }
  moth.spawn(cast.Hills, { parent = root, y = 220, color = 0x1d1a3e })
  moth.spawn(cast.Hills, { parent = root, y = 258, color = 0x28234f })
  moth.spawn { parent = root, map = make_ground(), y = 264, scale = 0.5 }
  moth.spawn { parent = root, emitter = FIREFLIES, x = 320, y = 170, blend = "add" }

  moth.spawn(cast.Lantern, { parent = root, x = 112, y = 296, scale = 0.7 })
  moth.spawn(cast.Sprout, { parent = root, x = 424, y = 296, scale = 0.6 })
  moth.spawn(cast.Moth, { parent = root, x = 112, y = 170, scale = 0.55 })
  moth.spawn(cast.Moth, { parent = root, x = 112, y = 215, scale = 0.3, phase = 3, pace = 1.4 })
  for i = 1, 3 do
    moth.spawn(cast.Coin, { parent = root, x = 450 + 30 * i, y = 240, scale = 0.45 })
  end

  moth.spawn { parent = root, text = "Moth", font = TITLE, color = theme.cream, x = 320, y = 48, origin_x = 0.5 }
  moth.spawn {
    parent = root, font = theme.body, x = 320, y = 138, origin_x = 0.5, align = "center",
    text = { theme.gold, "A tour of what it draws\n", theme.dim, "Turn the pages with ← and →" },
  }
end

return page
