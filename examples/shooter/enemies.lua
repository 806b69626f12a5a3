-- What rises from the graves, and the embers that it leaves.
local assets = require "assets"
local bullets = require "bullets"
local effects = require "effects"
local lighting = require "lighting"
local night = require "night"

local sheet = assets.sheet

local Ember = moth.kind { image = sheet:frame("dot"), layer = assets.layers.shining, color = 0xffd860, speed = -110 }

-- It leaps away from the hero, and then falls toward the lantern.
function Ember:update(dt)
  local angle, distance = night.to_hero(self)
  self.speed = self.speed + 300 * dt
  self.x, self.y = self.x + math.cos(angle) * self.speed * dt, self.y + math.sin(angle) * self.speed * dt
  if distance < 10 then
    night.hero.charge = math.min(1, night.hero.charge + 0.1)
    assets.sounds.ember:play()
    moth.destroy(self)
  end
end

local Enemy = moth.kind {
  layer = assets.layers.standing,
  body = moth.body { radius = 9, y = -10, layer = "enemy", mask = "enemy" },
  glare = 1, -- how white a hit makes it
}

function Enemy:init()
  moth.spawn { parent = self, image = sheet:frame("shadow"), layer = assets.layers.shadows, y = 1 }
  moth.spawn(lighting.Light, { parent = self, y = -12, radius = 48, color = self.glow_color })
  self.scale_y = 0.1
  moth.tween(self, 0.4, { scale_y = 1 }, { ease = "out_back" })
  if self.attack then
    moth.every(self, self.interval + math.random(), self.attack)
  end
end

function Enemy:go(angle, distance)
  moth.move(self, math.cos(angle) * distance, math.sin(angle) * distance)
end

function Enemy:hurt(damage)
  self.health, self.flash = self.health - damage, self.glare
  moth.tween(self, 0.12, { flash = 0 })
  if self.health > 0 then
    assets.sounds.hit:play { pitch = 0.8 + math.random() * 0.4 }
    return
  end
  night.score = night.score + self.points
  effects.emit(effects.PUFF, self.x, self.y - 10, self.glow_color)
  effects.ring(self.x, self.y - 10, 22, self.glow_color)
  night.spawn(Ember, { x = self.x, y = self.y - 10 })
  assets.sounds.banish:play { pitch = 0.9 + math.random() * 0.3 }
  moth.camera:shake(1.5, 0.15)
  moth.destroy(self)
end

-- Drifts at the hero, through the stones.
local Ghost = moth.kind(Enemy, {
  animation = sheet:animation("ghost", { fps = 8 }),
  glow_color = 0x70c0d0,
  health = 3,
  points = 50,
})

function Ghost:update(dt)
  local angle, distance = night.to_hero(self)
  self:go(angle + 0.5 * math.sin(distance / 25), 52 * dt)
  self.scale_x = night.hero.x < self.x and -1 or 1
end

-- Circles the hero, and spits.
local Bat = moth.kind(Enemy, {
  animation = sheet:animation("bat", { fps = 12 }),
  glow_color = 0xa090e0,
  health = 4,
  points = 100,
  interval = 2,
})

function Bat:update(dt)
  local angle, distance = night.to_hero(self)
  self:go(angle + (distance > 130 and 0.5 or 1.7), 55 * dt)
end

function Bat:attack()
  bullets.fan(self, "green", 85, night.to_hero(self), 3, 0.14)
  assets.sounds.volley:play { pitch = 1.6 }
end

-- Stands still, and puffs rings of spores.
local Toadstool = moth.kind(Enemy, {
  animation = sheet:animation("toadstool", { fps = 5 }),
  glow_color = 0xe080b0,
  health = 12,
  points = 200,
  interval = 1.8,
})

function Toadstool:attack()
  bullets.ring(self, "pink", 48, math.random(), 22)
  self.scale = 1.3
  moth.tween(self, 0.3, { scale = 1 })
  assets.sounds.volley:play()
end

return { Enemy = Enemy, Ghost = Ghost, Bat = Bat, Toadstool = Toadstool }
