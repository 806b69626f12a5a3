-- Kinds that several pages use. The art is drawn at twice its size on the screen, for large windows.
local theme = require "theme"

local cast = {}

cast.Coin = moth.kind { animation = moth.animation(moth.image("art/coin.png"):grid(48, 48), { fps = 10 }) }
cast.Sprout = moth.kind { animation = moth.sheet("art/sprout.json"):animation("hop", { fps = 10 }) }
cast.Lantern = moth.kind { image = "art/lantern.png", origin_y = 1 }

function cast.Lantern:init()
  moth.spawn { parent = self, order = -1, image = "art/glow.png", y = -115, scale = 4, color = theme.gold }
end

-- Flies a figure of eight around the place where it was spawned.
cast.Moth = moth.kind {
  animation = moth.sheet("art/moth.json").animations.fly,
  scale = 0.4,
  reach = 50,
  pace = 1,
  phase = 0,
}

function cast.Moth:init()
  self.home_x, self.home_y = self.x, self.y
  self:update(0)
end

function cast.Moth:update(dt)
  self.phase = self.phase + self.pace * dt
  self.x = self.home_x + self.reach * math.sin(self.phase)
  self.y = self.home_y + 20 * math.sin(2 * self.phase)
  self.rotation = 0.5 * math.cos(self.phase)
end

-- A ridge that reaches `span` pixels to the right, and down out of view.
cast.Hills = moth.kind { span = 640 }

function cast.Hills:init()
  self.points = { { self.span, 300 }, { 0, 300 } }
  for x = 0, self.span, 8 do
    table.insert(self.points, { x, 22 * math.sin((x + 3 * self.y) / 90) + 9 * math.sin((x + self.y) / 37) })
  end
end

function cast.Hills:draw()
  moth.gfx.polygon(self.points, { color = self.color })
end

return cast
