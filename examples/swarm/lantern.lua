-- The light that the player steers.
local Lantern = moth.kind { image = "lantern.png", layer = 2, speed = 420, flare = 0 }

function Lantern:init()
  self.halo = moth.spawn { parent = self, image = "glow.png", order = -1, color = 0xffb35c, blend = "add" }
  moth.spawn { parent = self, image = "glow.png", layer = 0, scale = 5, color = 0x5a3c50, blend = "add" }
end

function Lantern:update(dt)
  local across = moth.input.axis("left", "right")
  self.x = self.x + across * self.speed * dt
  self.y = self.y + moth.input.axis("up", "down") * self.speed * dt
  self.rotation = self.rotation + (across * 0.3 - self.rotation) * 6 * dt
  self.flare = moth.input.pressed("scatter") and 1 or math.max(0, self.flare - 1.5 * dt)
  self.flash = self.flare
  self.halo.scale = 1.3 + 2 * self.flare + 0.05 * math.sin(moth.time() * 7)
end

return Lantern
