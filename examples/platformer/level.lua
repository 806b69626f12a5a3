-- A level is the parent of all that is in it, so that one field pauses it and one call destroys it.
local assets = require "assets"
local dangers = require "dangers"
local Hero = require "hero"
local things = require "things"

-- The kind for each class of object in the maps.
local KINDS = {
  hero = Hero, soot = dangers.Soot, bat = dangers.Bat, thorns = dangers.Thorns,
  firefly = things.Firefly, lamp = things.Lamp, sign = things.Sign, beacon = things.Beacon, raft = things.Raft,
}

-- Spawn it with a `number`, and a function `finished(level, won)`.
local Level = moth.kind {
  FILES = { "levels/meadow.tmx", "levels/marsh.tmx", "levels/hill.tmx" },
  body = moth.body { layer = "ground" },
  lit = 0, caught = 0, over = false,
}

function Level:init()
  local map = moth.map(self.FILES[self.number])
  self.map = map
  map:layer("water").visible = false -- it is drawn in front of the hero instead
  moth.spawn { map = map, map_layer = "water", parent = self, layer = assets.layers.water }
  for _, x in ipairs { -8, map.width + 8 } do
    moth.spawn { parent = self, x = x, body = moth.body { width = 16, height = 4 * map.height, layer = "ground" } }
  end

  map:spawn(KINDS, { parent = self })
  self.hero = moth.objects(Hero)[1]
  self.lamps, self.fireflies = #moth.objects(things.Lamp), #moth.objects(things.Firefly)

  moth.camera.bounds = { 0, 0, map.width, map.height }
  moth.camera:follow(self.hero, { smoothing = 0.18, offset_x = 32, offset_y = -20 })
  moth.teleport(moth.camera)
end

function Level:finish(won)
  self.over = true
  assets.sounds[won and "win" or "lose"]:play()
  moth.after(self, won and 2 or 1, function() self:finished(won) end)
end

return Level
