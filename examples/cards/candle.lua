-- A candle. Its `wax` goes from 1 down to 0, and so does its `light` when it is put out.
local theme = require "theme"

local Candle = moth.kind { wax = 1, light = 1, tall = 400, flicker = 1 }

local WAX = moth.image("art/wax.png"):nine_slice(0, 64, 0, 8)
local EMBERS = moth.emitter {
  image = "art/spark.png", rate = 4, width = 24, life = { 1, 2 }, speed = { 40, 90 }, direction = { -2, -1.1 },
  scale = { 0.15, 0.3 }, sizes = { 1, 0 }, colors = { theme.CREAM, 0xff8a3c },
}
local SMOKE = moth.emitter {
  image = "art/spark.png", rate = 30, duration = 2, life = 2, speed = { 60, 90 }, direction = { -1.7, -1.4 },
  spin = { -2, 2 }, sizes = { 0.2, 1 }, alphas = { 0.4, 0 }, colors = { theme.MIST },
}

function Candle:init()
  self.wick = moth.spawn { parent = self, emitter = EMBERS }
  self:update()
end

function Candle:update()
  local time = moth.time()
  self.flicker = 1 + 0.05 * math.sin(time * 9) + 0.04 * math.sin(time * 23)
  self.top = -146 - self.tall * self.wax
  self.wick.y = self.top - 30
end

function Candle:draw()
  local gfx, top = moth.gfx, self.top
  for ring = 1, 3 do
    local radius = (24 + 42 * ring) * self.light * (0.75 + 0.25 * self.flicker)
    gfx.circle(0, top - 50, radius, { color = 0x1a0e04, blend = "add" })
  end
  gfx.sprite(WAX, 0, top, { origin_y = 0, height = -106 - top })
  gfx.sprite("art/holder.png", 0, 0, { origin_y = 1, scale = 0.5 })
  gfx.sprite("art/fire.png", 0, top - 2, {
    origin_y = 0.96, scale = 0.45 * self.light, scale_y = self.flicker, rotation = 0.06 * math.sin(moth.time() * 3),
  })
  gfx.rect(-2, top - 16, 4, 18, { radius = 2, color = 0x5a4038 })
end

function Candle:put_out()
  self.wick.emitter = SMOKE
  moth.tween(self, 0.5, { light = 0 }, { ease = "in_quad" })
end

return Candle
