-- The night is a canvas that multiplies the picture. It is cleared to a dark blue, and lights are added to it.
local assets = require "assets"
local night = require "night"

local SHRINK = 2 -- light is soft, so the mask can be smaller than the screen
local mask = moth.canvas(moth.width / SHRINK, moth.height / SHRINK, { filter = "linear" })
local glow = moth.image("art/glow.png", { filter = "linear" })

-- Give a Light a `parent`, and it goes where that goes.
local Light = moth.kind { radius = 40 }

local function draw_lights()
  for _, light in ipairs(moth.objects(Light)) do
    local x, y = moth.camera:to_screen(moth.to_world(light, 0, 0))
    local scale = 2 * light.radius / glow.width / SHRINK
    moth.gfx.sprite(glow, x / SHRINK, y / SHRINK, { blend = "add", color = light.color, scale = scale })
  end
end

-- The mask can only darken, so the warmth of a flame is a sprite on the ground that adds.
local Warmth = moth.kind { image = glow, layer = assets.layers.ground, order = 1, blend = "add", color = 0x803c08 }

local Darkness = moth.kind { layer = assets.layers.darkness, ambient_color = 0x484c8c }

function Darkness:draw()
  mask:clear(self.ambient_color)
  mask:draw(draw_lights)
  moth.gfx.sprite(mask, 0, 0, { origin_x = 0, origin_y = 0, scale = SHRINK, blend = "multiply" })
end

-- A shadow on the ground that points away from the hero's lantern. Its parent casts it.
local Shadow = moth.kind { image = assets.sheet:frame("cast_shadow"), layer = assets.layers.shadows, alpha = 0 }

function Shadow:update()
  local angle, distance = night.to_hero(self.parent)
  self.rotation = angle + math.pi / 2
  self.alpha = math.max(0, 1 - distance / 260)
end

return { Light = Light, Warmth = Warmth, Darkness = Darkness, Shadow = Shadow }
