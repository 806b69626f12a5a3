-- The lamplighter. The position is that of the feet; speeds are in pixels a second.
local assets = require "assets"
local effects = require "effects"

local input, animations, sounds = moth.input, assets.sheet.animations, assets.sounds

local RUN_SPEED, GROUND_GRIP, AIR_GRIP = 100, 1100, 750
local JUMP_SPEED, BOUNCE_SPEED, FALL_SPEED = 315, 290, 320
local GRAVITY = 900
local SHORT_HOP = 2.6 -- multiplies gravity on the way up once the button is let go
local COYOTE_TIME = 0.1 -- a jump still works this long after leaving a ledge
local BUFFER_TIME = 0.12 -- and a press this long before landing is remembered

local Hero = moth.kind {
  animation = animations.idle, origin_y = 1, layer = assets.layers.hero,
  body = moth.body { width = 8, height = 16, y = -8, layer = "hero", mask = "ground", platformer = true },
  vx = 0, vy = 0, grounded = true, coyote = 0, buffer = 0,
  MAX_HEARTS = 3, hearts = 3, shield = 0, touching = {},
}

local function approach(value, goal, step)
  return value + math.max(-step, math.min(step, goal - value))
end

function Hero:init()
  self.checkpoint = { x = self.x, y = self.y }
  effects.kindle(self, 8, -20, 0.6)
end

function Hero:squash(height)
  self.scale_y = height
  moth.tween(self, 0.18, { scale_y = 1 })
end

function Hero:run(dt)
  local steer = self.parent.over and 0 or input.axis("go_left", "go_right")
  self.vx = approach(self.vx, steer * RUN_SPEED, (self.grounded and GROUND_GRIP or AIR_GRIP) * dt)
  if steer ~= 0 then
    self.scale_x = steer < 0 and -1 or 1
  end
end

function Hero:jump(dt)
  self.coyote = self.grounded and COYOTE_TIME or self.coyote - dt
  self.buffer = input.pressed("jump") and BUFFER_TIME or self.buffer - dt
  if self.coyote > 0 and self.buffer > 0 and not self.parent.over then
    self.vy, self.coyote, self.buffer = -JUMP_SPEED, 0, 0
    self:squash(1.2)
    effects.burst(effects.DUST, self)
    sounds.jump:play { pitch = 0.95 + math.random() * 0.1 }
  end
  local weight = self.vy < 0 and not input.down("jump") and SHORT_HOP or 1
  self.vy = math.min(FALL_SPEED, self.vy + GRAVITY * weight * dt)
end

function Hero:move(dt)
  local hit = moth.move(self, self.vx * dt, self.vy * dt, input.pressed("go_down"))
  self.grounded = hit.floor
  if hit.wall then
    self.vx = 0
  end
  if hit.floor and self.vy > 150 then
    self.vy = 0
    self:squash(0.75)
    effects.burst(effects.DUST, self)
    sounds.land:play()
  elseif hit.floor or hit.ceiling then
    self.vy = 0
  end
end

function Hero:hurt()
  self.hearts, self.shield = self.hearts - 1, 1.5
  self.flash = 1
  moth.tween(self, 0.3, { flash = 0 })
  moth.camera:shake(4)
  sounds.hurt:play()
  if self.hearts == 0 then
    effects.burst(effects.SMOKE, self, 8)
    self.parent:finish(false)
    moth.destroy(self)
  end
end

function Hero:meet(danger)
  if danger.stomp and self.vy > 0 and self.y < danger.y + danger.waist then
    danger:stomp()
    self.vy = -BOUNCE_SPEED
  elseif self.shield <= 0 then
    self.vx, self.vy, self.grounded, self.coyote = self.x < danger.x and -170 or 170, -240, false, 0
    self:hurt()
  end
end

function Hero:sink()
  effects.burst(effects.SPLASH, self, 16)
  sounds.splash:play()
  if self.hearts > 1 then
    self.x, self.y, self.vx, self.vy = self.checkpoint.x, self.checkpoint.y, 0, 0
    moth.teleport(self)
  end
  self:hurt()
end

function Hero:update(dt)
  self:run(dt)
  self:jump(dt)
  self:move(dt)

  if self.grounded then
    self.animation = self.vx == 0 and animations.idle or animations.run
  else
    self.animation = self.vy < 0 and animations.jump or animations.fall
  end
  self.shield = math.max(0, self.shield - dt)
  self.alpha = self.shield % 0.2 > 0.1 and 0.4 or 1

  local danger = moth.query.body(self, "danger", self.touching)[1]
  if self.y > self.parent.map.height - 10 then
    self:sink()
  elseif danger and not self.parent.over then
    self:meet(danger)
  end
end

return Hero
