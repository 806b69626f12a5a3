local cast = require "cast"
local theme = require "theme"

local page = { title = "Canvases", caption = "One is a lighting mask, multiplied over the map. Another is a minimap." }

local WORLD, OVERLAY = 1, 2
local LEFT, TOP, WIDTH, HEIGHT = 20, 62, 600, 260

-- Light is soft, so its canvas can be smaller than what it covers.
local COARSE = 4
local Night = moth.kind { x = LEFT, y = TOP, origin_x = 0, origin_y = 0, scale = COARSE, blend = "multiply" }

local function draw_lights()
  for _, flier in ipairs(moth.objects(cast.Moth)) do
    local x, y = (flier.x - LEFT) / COARSE, (flier.y - TOP) / COARSE
    moth.gfx.sprite("art/glow.png", x, y, { scale = 1.4, blend = "add", color = flier.light })
  end
end

function Night:init()
  self.image = moth.canvas(WIDTH / COARSE, HEIGHT / COARSE)
  self:update()
end

function Night:update()
  self.image:clear(0x34346c)
  self.image:draw(draw_lights)
end

local Minimap = moth.kind { scale = 0.5 }

function Minimap:init()
  self.image = moth.canvas(240, 104)
  self:update()
end

function Minimap:update()
  self.image:clear()
  self.image:draw_world { x = LEFT + WIDTH / 2, y = TOP + HEIGHT / 2, zoom = 0.4, min_layer = WORLD, max_layer = WORLD }
end

function Minimap.draw()
  moth.gfx.rect(-124, -56, 248, 112, { outline = 4, radius = 6, color = theme.cream })
end

function page.build(root)
  local world = moth.spawn { parent = root, layer = WORLD, clip = { LEFT, TOP, WIDTH, HEIGHT } }
  moth.spawn { parent = world, map = moth.map("maps/orthogonal.tmx"), x = 8, y = 48, scale = 0.75 }
  moth.spawn(cast.Moth, { parent = world, x = 250, y = 160, reach = 130, pace = 0.6, phase = -2, light = 0xffe0a0 })
  moth.spawn(cast.Moth, { parent = world, x = 380, y = 230, reach = 110, pace = 0.8, phase = 2, light = 0xffa0c0 })
  moth.spawn(Night, { parent = root, layer = OVERLAY })
  moth.spawn(Minimap, { parent = root, layer = OVERLAY, x = 550, y = 98 })
end

return page
