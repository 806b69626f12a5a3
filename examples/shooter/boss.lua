-- The Death's-Head, which has come for the lantern. Each of its attacks leaves lanes to stand in.
local assets = require "assets"
local bullets = require "bullets"
local effects = require "effects"
local enemies = require "enemies"
local lighting = require "lighting"
local night = require "night"

local TURN = 2 * math.pi

local Boss = moth.kind(enemies.Enemy, {
  animation = assets.sheet:animation("hawkmoth", { fps = 9 }),
  layer = assets.layers.bullets,
  order = 1,
  body = moth.body { radius = 26, y = -8, layer = "enemy" },
  glow_color = 0xb070f0,
  glare = 0.12,
  max_health = 600,
  health = 600,
  points = 5000,
})

-- Arms that wind slowly round.
function Boss:spiral()
  local start = math.random() * TURN
  for i = 1, 70 do
    bullets.ring(self, "violet", 62, start + i * 0.024, 10)
    moth.wait(0.08)
  end
end

-- Rings of petals, with a gap between each two.
function Boss:blossom()
  local start = math.random() * TURN
  for i = 1, 7 do
    for petal = 1, 8 do
      local angle = start + (petal + i / 4) * TURN / 8
      for row, count in ipairs { 2, 6, 8, 9, 8, 6, 4, 1 } do
        bullets.fan(self, row > 5 and "violet" or "pink", 44 + row * 2.2, angle, count, 0.042)
      end
    end
    assets.sounds.volley:play { pitch = 0.7 }
    moth.wait(0.95)
  end
end

-- Broad curling streams.
function Boss:storm()
  local start = math.random() * TURN
  for i = 1, 64 do
    for arm = 1, 9 do
      local angle = start + arm * TURN / 9 + 0.3 * math.sin(i / 9)
      bullets.fan(self, arm % 3 == 0 and "pink" or "blue", 60, angle, 5, 0.04)
    end
    moth.wait(0.1)
  end
end

function Boss:fight()
  moth.wait(moth.tween(self, 2, { y = night.HEIGHT / 2 - 30, alpha = 1 }, { ease = "out_cubic" }))
  while true do
    for _, attack in ipairs { self.spiral, self.blossom, self.storm } do
      effects.ring(self.x, self.y - 8, 90, self.glow_color)
      assets.sounds.roar:play { pitch = 1.5, volume = 0.5 }
      attack(self)
      local goal = { x = night.WIDTH / 2 + math.random(-60, 60), y = night.HEIGHT / 2 + math.random(-50, 10) }
      moth.wait(moth.tween(self, 1.2, goal, { ease = "in_out_sine" }))
    end
  end
end

function Boss:init()
  self.alpha = 0
  moth.spawn(lighting.Light, { parent = self, radius = 190, color = 0x7040a0 })
  moth.spawn { parent = self, animation = self.animation, layer = assets.layers.shadows, y = 54, scale_y = 0.4,
    color = 0x000000, alpha = 0.3 }
  moth.start(self, self.fight)
end

return Boss
