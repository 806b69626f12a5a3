-- What hurts. The hero beats anything that has a `stomp` by landing above its `waist`.
local assets = require "assets"
local effects = require "effects"

local animations = assets.sheet.animations

local Enemy = moth.kind { layer = assets.layers.things }

function Enemy:stomp()
  effects.burst(effects.SMOKE, self, -self.waist)
  assets.sounds.stomp:play()
  moth.camera:shake(2, 0.15)
  moth.destroy(self)
end

-- Walks to and fro, and turns at walls and ledges.
local Soot = moth.kind(Enemy, {
  animation = animations.soot, origin_y = 1, scale_x = -1, waist = -3, speed = 24, range = 36,
  body = moth.body {
    width = 12, height = 11, y = -5.5, layer = "danger", mask = "ground", sensor = true, platformer = true,
  },
})

function Soot:init()
  self.home = self.x
end

function Soot:update(dt)
  local facing = self.scale_x
  local blocked = moth.move(self, facing * self.speed * dt, 100 * dt).wall
  local ahead = self.x + facing * 7
  local ground_ahead = moth.query.ray(ahead, self.y - 4, ahead, self.y + 15, "ground")
  if blocked or not ground_ahead or (self.x - self.home) * facing > self.range then
    self.scale_x = -facing
  end
end

-- Swoops up and down.
local Bat = moth.kind(Enemy, {
  animation = animations.bat, waist = 4,
  body = moth.body { radius = 5, layer = "danger", sensor = true },
})

function Bat:init()
  self.y = self.y - 20
  moth.tween(self, 1.5, { y = self.y + 40 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
end

-- The map draws the thorns, and its rectangle gives this body its size.
local Thorns = moth.kind { body = moth.body { layer = "danger", sensor = true } }

return { Soot = Soot, Bat = Bat, Thorns = Thorns }
