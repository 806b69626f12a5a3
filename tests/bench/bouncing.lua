-- The game logic that Moth and LÖVE both run: things that move and bounce.
local bouncing = {}

local UPDATE = [[
  return function(self, dt)
    local x, y = self.x + self.vx * dt, self.y + self.vy * dt
    if x < 0 or x > 1280 then self.vx = -self.vx end
    if y < 0 or y > 720 then self.vy = -self.vy end
    self.x, self.y = x, y
  end
]]

-- Each kind has code of its own, as in a real game.
function bouncing.new_update()
  return load(UPDATE)()
end

local state = 1
local function random(size)
  state = state * 16807 % 2147483647
  return state / 2147483647 * size
end

-- Kinds differ in their other fields too. Returns the fields and the number of the kind.
function bouncing.new_thing(kind_count)
  local kind = 1 + math.floor(random(kind_count))
  local thing = { x = random(1280), y = random(720), vx = random(200) - 100, vy = random(200) - 100 }
  for i = 2, (kind - 1) % 5 + 1 do
    thing["field_" .. i .. "_of_" .. kind] = i
  end
  return thing, kind
end

return bouncing
