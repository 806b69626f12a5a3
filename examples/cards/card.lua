-- A card on the screen. It has a `suit` and a `rank`.
local theme = require "theme"

local Card = moth.kind { width = 180, height = 250, lift = 0 }

local FACES = moth.image("art/faces.png"):grid(376, 516)
local IN_THE_AIR = 100 -- added to `order`

function Card:draw()
  local gfx, face, suit = moth.gfx, FACES[self.suit], theme.suits[self.suit]
  local ink = theme.SUIT_COLORS[self.suit]
  gfx.sprite(face, 10 * self.lift, 2 + 20 * self.lift, { scale = 0.52, color = 0x000000, alpha = 0.25 })
  gfx.sprite(face, 0, 0, { scale = 0.5 })
  gfx.text(self.rank, -58, -93, { font = theme.rank, color = ink, origin_x = 0.5, origin_y = 0.5 })
  gfx.sprite(suit, 54, -93, { scale = 0.18, color = ink })

  -- As many signs as the rank, in a ring.
  local radius = self.rank == 1 and 0 or 28 + 2.8 * self.rank
  local scale = self.rank == 1 and 0.42 or 0.27 - 0.017 * self.rank
  for i = 0, self.rank - 1 do
    local angle = 2 * math.pi * i / self.rank
    gfx.sprite(suit, radius * math.sin(angle), 26 - radius * math.cos(angle), {
      scale = scale, rotation = angle, color = theme.CREAM,
    })
  end
  if self.rank > 4 then
    gfx.sprite("art/spark.png", 0, 26, { scale = 0.06 * self.rank, color = theme.GOLD })
  end
  if self.marked then
    gfx.rect(-94, -129, 188, 258, { radius = 18, outline = 6, color = theme.GOLD })
  end
end

function Card:pick_up()
  self.flight:cancel()
  self.rest_x, self.order = nil, 2 * IN_THE_AIR + self.place
  self.flight = moth.tween(self, 0.1, { lift = 1, scale = 1.06 })
end

-- Flies over the other cards to a place, unless it is there or on its way.
function Card:fly_to(x, y, delay)
  if x == self.rest_x and y == self.rest_y then
    return
  end
  if self.flight then
    self.flight:cancel()
  end
  self.rest_x, self.rest_y, self.order = x, y, IN_THE_AIR + self.place
  self.flight = moth.tween(self, 0.3, { x = x, y = y, rotation = 0, scale = 1, lift = 0 }, {
    ease = "out_cubic",
    delay = delay,
    finished = function() self.order = self.place end,
  })
end

return Card
