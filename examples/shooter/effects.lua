-- Particles and flashes.
local assets = require "assets"
local lighting = require "lighting"
local night = require "night"

local dot = assets.sheet:frame("dot")
local effects = {}

local function burst(count, speed, life)
  return moth.emitter {
    image = dot,
    burst = count,
    destroy = true,
    speed = { speed / 4, speed },
    life = { life / 2, life },
    drag = 4,
    gravity_y = -50,
    sizes = { 1.3, 1, 0.2 },
  }
end

effects.CHIPS = burst(3, 110, 0.25)
effects.PUFF = burst(36, 190, 0.9)
effects.BLAST = burst(500, 620, 1.8)
effects.RISING = moth.emitter { image = dot, rate = 40, shape = "ring", width = 24, height = 10, gravity_y = -70,
  life = 0.7, sizes = { 0.5, 1, 0.3 } }
effects.CINDERS = moth.emitter { rate = 9, speed = 9, gravity_y = -22, life = { 0.6, 1.3 }, alphas = { 1, 1, 0 } }
effects.FIREFLIES = moth.emitter { image = dot, burst = 40, rate = 22, width = night.WIDTH, height = night.HEIGHT,
  speed = { 4, 12 }, life = { 3, 6 }, scale = { 0.5, 0.8 }, alphas = { 0, 1, 0.3, 1, 0 } }

local Particles = moth.kind { layer = assets.layers.shining, blend = "add" }

function effects.emit(emitter, x, y, color)
  return night.spawn(Particles, { emitter = emitter, x = x, y = y, color = color })
end

local Ring = moth.kind { layer = assets.layers.shining, blend = "add", radius = 4 }

function Ring:draw()
  moth.gfx.circle(0, 0, self.radius, { outline = 2, color = self.color })
end

-- A ring of light that spreads and fades.
function effects.ring(x, y, radius, color)
  local ring = night.spawn(Ring, { x = x, y = y, color = color })
  local light = moth.spawn(lighting.Light, { parent = ring, radius = radius * 2.5, color = color })
  moth.tween(ring, 0.5, { radius = radius, alpha = 0 }, { ease = "out_quad", finished = moth.destroy })
  moth.tween(light, 0.5, { color = 0x000000 })
end

return effects
