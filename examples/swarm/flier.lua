-- One moth. It circles the lantern at a distance of its own, and flees when that flares.
local WINGS = moth.image("moth.png"):grid(24, 24)
local COLORS = { 0xffe9c4, 0xffc98a, 0xf2a7b8, 0xb9b4ff, 0x8fd3e8 }

local Flier = moth.kind { layer = 1 }

function Flier:init()
  local distance = math.random()
  self.orbit = 70 + 330 * distance
  self.color = COLORS[math.min(#COLORS, 1 + math.floor(distance * 4.5 + math.random()))]
  self.scale = 0.45 + 0.5 * math.random() ^ 3
  self.speed = 120 + 140 * math.random()
  self.rotation = 2 * math.pi * math.random()
  self.beat = #WINGS * math.random()
  self.image = WINGS[1]
end

function Flier:update(dt)
  local lantern = self.lantern
  local dx, dy = lantern.x - self.x, lantern.y - self.y
  local excess = (math.sqrt(dx * dx + dy * dy) - self.orbit) / 90 - 12 * lantern.flare
  local wanted = math.atan2(dy, dx) - math.pi / 2 + math.atan(excess)
  local turn = (wanted - self.rotation + math.pi) % (2 * math.pi) - math.pi
  local rotation = self.rotation + (turn * 3 + (math.random() - 0.5) * 20) * dt
  local step = self.speed * (1 + 2 * lantern.flare) * dt
  self.x, self.y = self.x + math.cos(rotation) * step, self.y + math.sin(rotation) * step
  self.rotation = rotation
  self.beat = (self.beat + 18 * dt) % #WINGS
  self.image = WINGS[1 + math.floor(self.beat)]
end

return Flier
