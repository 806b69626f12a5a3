-- The colours, fonts and small parts that the pages share.
local theme = {
  cream = 0xfff1d6,
  gold = 0xffd166,
  pink = 0xff8fa3,
  mint = 0x6fe3a8,
  sky = 0x6fb1ec,
  violet = 0x8a6fd0,
  dim = 0xa9a2d0,
  dusk = 0x201c40,
}

theme.body = moth.font("moth-sans.ttf", 14)
theme.small = theme.body:with { size = 11 }
theme.heading = theme.body:with { size = 22 }

local Card = moth.kind { origin_x = 0, origin_y = 0 }

function Card:draw()
  moth.gfx.rect(0, 0, self.width, self.height, { radius = 8, color = theme.dusk })
  moth.gfx.text(self.label, 10, self.height - 20, { font = theme.small, color = theme.dim })
end

-- A rounded box with a label. Its children count from its top left corner.
function theme.card(parent, label, x, y, width, height)
  return moth.spawn(Card, { parent = parent, label = label, x = x, y = y, width = width, height = height })
end

return theme
