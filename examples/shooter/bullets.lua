-- The hero's sparks and the enemies' orbs. Each one is an object with a body.
local assets = require "assets"
local effects = require "effects"
local lighting = require "lighting"
local night = require "night"

local Bullet = moth.kind { layer = assets.layers.bullets }

function Bullet:init()
  self.vx, self.vy = self.speed * math.cos(self.angle), self.speed * math.sin(self.angle)
end

function Bullet:update(dt)
  self.x, self.y, self.life = self.x + self.vx * dt, self.y + self.vy * dt, self.life - dt
  if self.life <= 0 then
    moth.destroy(self)
  end
end

local function strike(bullet, target)
  moth.destroy(bullet)
  if target.hurt then
    target:hurt(1)
    effects.emit(effects.CHIPS, bullet.x, bullet.y, 0xffc060)
  end
end

local Spark = moth.kind(Bullet, {
  image = assets.sheet:frame("spark"),
  speed = 420,
  life = 0.7,
  body = moth.body { radius = 4, sensor = true, layer = "spark", mask = { "enemy", "stone" }, enter = strike },
})

function Spark:init()
  Bullet.init(self)
  self.rotation = self.angle
  moth.spawn(lighting.Light, { parent = self, radius = 34, color = 0x604018 })
end

-- Orbs leave their own layer out of their mask, so thousands of them cost each other nothing.
local Orb = moth.kind(Bullet, {
  life = 8,
  body = moth.body { radius = 1.5, sensor = true, layer = "orb", mask = { "hero", "stone" }, enter = strike },
})

local bullets = { Spark = Spark, Orb = Orb }

-- Fires `count` orbs, `step` radians apart, with the middle one heading at `angle`.
function bullets.fan(from, color, speed, angle, count, step)
  local image = assets.sheet:frame(color)
  for i = 1, count do
    local heading = angle + (i - (count + 1) / 2) * step
    night.spawn(Orb, { image = image, x = from.x, y = from.y - 8, speed = speed, angle = heading })
  end
end

function bullets.ring(from, color, speed, angle, count)
  bullets.fan(from, color, speed, angle, count, 2 * math.pi / count)
end

-- Turns the orbs in a circle into points.
function bullets.burn(x, y, radius)
  for _, orb in ipairs(moth.query.circle(x, y, radius, "orb")) do
    effects.emit(effects.CHIPS, orb.x, orb.y, 0xffc060)
    moth.destroy(orb)
    night.score = night.score + 1
  end
end

return bullets
