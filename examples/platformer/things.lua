-- The friendly objects of a map. The parent of each is the level.
local assets = require "assets"
local effects = require "effects"

local animations, sounds = assets.sheet.animations, assets.sounds
local THERE_AND_BACK = { ease = "in_out_sine", yoyo = true, times = math.huge }

local Thing = moth.kind { layer = assets.layers.things }

-- A body that stands on the object's position, and calls its methods as the hero comes and goes.
local function trigger(width, height)
  return moth.body {
    width = width, height = height, y = -height / 2, sensor = true, mask = "hero",
    enter = function(self, hero) self:reached(hero) end,
    leave = function(self)
      if self.left and moth.alive(self) then self:left() end
    end,
  }
end

local Firefly = moth.kind(Thing, { animation = animations.firefly, origin_y = 1.5, body = trigger(14, 16) })

function Firefly:init()
  effects.glow(self, 0, -7, 0.3, 0xc8e060)
  moth.tween(self, 0.7 + math.random() * 0.4, { origin_y = 1.9 }, THERE_AND_BACK)
end

function Firefly:reached()
  local level = self.parent
  level.caught = level.caught + 1
  sounds.firefly:play { pitch = 0.8 + 0.4 * level.caught / level.fireflies }
  effects.burst(effects.SPARKS, self, 7)
  moth.destroy(self)
end

-- A lamp gives back a heart, and is where the hero returns after a fall.
local Lamp = moth.kind(Thing, { animation = animations.lamp, origin_y = 1, body = trigger(16, 64), lit = false })

function Lamp:reached(hero)
  if self.lit then return end
  self.lit, self.animation = true, animations.lamp_lit
  self.parent.lit = self.parent.lit + 1
  hero.checkpoint = { x = self.x, y = self.y }
  hero.hearts = math.min(hero.MAX_HEARTS, hero.hearts + 1)
  effects.kindle(self, 0, -33, 1.2)
  effects.burst(effects.SPARKS, self, 33)
  sounds.lamp:play()
end

-- Shows its `message` while the hero is near.
local Sign = moth.kind(Thing, { body = trigger(104, 96) })

function Sign:init()
  self.label = moth.spawn {
    text = self.message, font = assets.font, color = assets.CREAM, align = "center",
    parent = self, y = 10, origin_x = 0.5, alpha = 0, layer = assets.layers.above,
  }
end

function Sign:reached()
  if not self.parent.over then moth.tween(self.label, 0.25, { alpha = 1 }) end
end

function Sign:left()
  moth.tween(self.label, 0.25, { alpha = 0 })
end

local Beacon = moth.kind(Sign, {
  animation = animations.beacon, origin_y = 1, body = trigger(28, 80), message = "A lamp is still dark",
})

function Beacon:reached()
  local level = self.parent
  if level.lit < level.lamps then return Sign.reached(self) end
  self.body, self.animation = false, animations.beacon_lit
  effects.kindle(self, 0, -60, 2.4)
  moth.every(self, 0.5, function() effects.burst(effects.SPARKS, self, 60) end)
  level:finish(true)
end

-- A moving platform. The map says how far it travels.
local Raft = moth.kind(Thing, {
  animation = animations.raft, origin_y = 0.8,
  body = moth.body { width = 46, height = 6, y = 3, layer = "ground", one_way = true },
})

function Raft:init()
  moth.tween(self, 2.4, { x = self.x + self.travel_x, y = self.y + self.travel_y }, THERE_AND_BACK)
end

return { Firefly = Firefly, Lamp = Lamp, Sign = Sign, Beacon = Beacon, Raft = Raft }
