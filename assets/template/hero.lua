-- The moth that the player steers.
local Spark = require "spark"

local WINGS = moth.image("art/moth.png"):grid(21, 16)
local SPEED, REACH, LIGHT_SECONDS = 130, 12, 8

local Hero = moth.kind { image = WINGS[1], layer = 1, speed_x = 0, speed_y = 0, light = 1, score = 0 }

local function clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

function Hero:init()
  self.glow = moth.spawn { parent = self, image = "art/glow.png", blend = "add", order = -1 }
end

function Hero:fly(dt)
  local x, y = moth.input.axis("move_left", "move_right"), moth.input.axis("move_up", "move_down")
  local speed = SPEED / math.max(1, math.sqrt(x * x + y * y))
  self.speed_x = self.speed_x + (x * speed - self.speed_x) * 6 * dt
  self.speed_y = self.speed_y + (y * speed - self.speed_y) * 6 * dt
  self.x = clamp(self.x + self.speed_x * dt, 10, moth.width - 10)
  self.y = clamp(self.y + self.speed_y * dt, 8, moth.height - 8)
  self.image = WINGS[math.floor(moth.time() * 10) % #WINGS + 1]
end

function Hero:update(dt)
  self:fly(dt)
  for _, spark in ipairs(moth.objects(Spark)) do
    if math.abs(spark.x - self.x) < REACH and math.abs(spark.y - self.y) < REACH then
      spark:burst()
      self.score = self.score + 1
      self.light = math.min(1, self.light + 4 / (10 + self.score))
    end
  end
  if self.score > 0 then
    self.light = math.max(0, self.light - dt / LIGHT_SECONDS)
  end
  self.glow.alpha = self.light
end

return Hero
