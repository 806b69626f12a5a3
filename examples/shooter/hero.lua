-- The lamplighter.
local assets = require "assets"
local bullets = require "bullets"
local effects = require "effects"
local lighting = require "lighting"
local night = require "night"

local input, sheet = moth.input, assets.sheet
local IDLE, WALK = sheet:animation("hero_idle", { fps = 2 }), sheet:animation("hero_walk", { fps = 10 })
local FLARE_RADIUS, FLARE_SECONDS = 125, 5

local Hero = moth.kind {
  animation = IDLE,
  layer = assets.layers.standing,
  body = moth.body { radius = 3, y = -8, layer = "hero", mask = "stone" },
  speed = 115,
  max_hearts = 6,
  hearts = 6,
  sparks = 1, -- in each shot
  aim = 0,
  reload = 0,
  charge = 1, -- of the flare
  safe = 0, -- seconds in which nothing hurts
}

function Hero:init()
  moth.spawn { parent = self, image = sheet:frame("shadow"), layer = assets.layers.shadows, y = 1 }
  self.lantern = moth.spawn { parent = self, image = sheet:frame("lantern"), x = 10, y = -8 }
  moth.spawn { parent = self.lantern, emitter = effects.CINDERS, layer = assets.layers.shining, color = 0xffc84f }
  moth.spawn(lighting.Warmth, { parent = self.lantern, scale = 2.2 })
  local light = moth.spawn(lighting.Light, { parent = self.lantern, radius = 190, color = 0xffb050 })
  moth.tween(light, 0.35, { radius = 197 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
end

function Hero:walk(dt)
  local dx, dy = input.axis("left", "right"), input.axis("up", "down")
  local step = self.speed * dt / math.max(1, math.sqrt(dx * dx + dy * dy))
  moth.move(self, dx * step, dy * step)
  self.x = math.max(12, math.min(night.WIDTH - 12, self.x))
  self.y = math.max(78, math.min(night.HEIGHT - 18, self.y))
  self.animation = (dx ~= 0 or dy ~= 0) and WALK or IDLE
end

-- Aims with the right stick, the arrow keys or the mouse, and tells whether to shoot.
function Hero:take_aim()
  local dx, dy = input.axis("aim_left", "aim_right"), input.axis("aim_up", "aim_down")
  local by_stick = dx ~= 0 or dy ~= 0
  self.by_mouse = not by_stick and (self.by_mouse or input.down("fire"))
  if by_stick then
    self.aim = math.atan2(dy, dx)
  elseif self.by_mouse then
    local x, y = moth.camera:to_world(input.mouse())
    self.aim = math.atan2(y - (self.y - 8), x - self.x)
  end
  self.scale_x = math.cos(self.aim) < 0 and -1 or 1
  self.lantern.x, self.lantern.y = 10 * math.abs(math.cos(self.aim)), 6 * math.sin(self.aim) - 8
  self.lantern.order = self.lantern.y < -10 and -1 or 1
  return by_stick or input.down("fire")
end

function Hero:shoot()
  self.reload = 0.11
  local x, y = self.x + 8 * math.cos(self.aim), self.y - 8 + 8 * math.sin(self.aim)
  for i = 1, self.sparks do
    local spread = (i - (self.sparks + 1) / 2) * 0.09 + (math.random() - 0.5) * 0.06
    night.spawn(bullets.Spark, { x = x, y = y, angle = self.aim + spread })
  end
  assets.sounds.shoot:play { pitch = 0.9 + math.random() * 0.2 }
end

function Hero:flare()
  self.charge = 0
  bullets.burn(self.x, self.y - 8, FLARE_RADIUS)
  for _, enemy in ipairs(moth.query.circle(self.x, self.y - 8, FLARE_RADIUS, "enemy")) do
    enemy:hurt(4)
  end
  effects.ring(self.x, self.y - 8, FLARE_RADIUS, 0xffd890)
  moth.camera:shake(4)
  assets.sounds.flare:play()
end

function Hero:update(dt)
  self.reload, self.safe = self.reload - dt, self.safe - dt
  self.charge = math.min(1, self.charge + dt / FLARE_SECONDS)
  self.flash = self.safe > 0 and 0.4 + 0.4 * math.sin(self.safe * 30) or 0
  self:walk(dt)
  if self:take_aim() and self.reload <= 0 then
    self:shoot()
  end
  if input.pressed("flare") and self.charge == 1 then
    self:flare()
  end
  if moth.query.body(self, "enemy")[1] then
    self:hurt()
  end
end

function Hero:hurt()
  if self.safe > 0 or night.outcome then
    return
  end
  self.hearts, self.safe = self.hearts - 1, 2
  bullets.burn(self.x, self.y - 8, 60)
  effects.emit(effects.PUFF, self.x, self.y - 8, 0xff6040)
  effects.ring(self.x, self.y - 8, 60, 0xff4040)
  moth.camera:shake(7, 0.4)
  assets.sounds.hurt:play()
  if self.hearts == 0 then
    night.outcome = "lost"
    moth.destroy(self)
  end
end

return Hero
