local theme = require "theme"

local page = { title = "Pixel data", caption = "Images made by code, and changed while they show" }

local CRISP = { filter = "nearest" }

local HEART = {
  ".##...##.",
  "#oo#.####",
  "#o#######",
  "#########",
  ".#######.",
  "..#####..",
  "...###...",
  "....#....",
}

local function heart()
  local palette, colors = { ["#"] = theme.pink, o = theme.cream, ["."] = false }, {}
  for letter in table.concat(HEART):gmatch(".") do
    colors[#colors + 1] = palette[letter]
  end
  return moth.pixels(9, 8, colors, CRISP)
end

local function rings(x, y)
  local distance = math.sqrt((x - 19.5) ^ 2 + (y - 19.5) ^ 2)
  if distance < 20 then
    return { x / 40, 0.45 + 0.25 * math.cos(distance), 1 - y / 60 }
  end
end

-- Langton's ant turns right on an empty cell and left on a full one, and flips the cell.
local Ant = moth.kind { column = 20, row = 20, dx = 0, dy = -1, full = {} }

function Ant:update()
  for _ = 1, 6 do
    local cell = self.row * 40 + self.column
    local turn = self.full[cell] and -1 or 1
    self.full[cell] = not self.full[cell]
    self.image:set_pixel(self.column, self.row, self.full[cell] and theme.mint or 0x2c4a62)
    self.dx, self.dy = -turn * self.dy, turn * self.dx
    self.column, self.row = (self.column + self.dx) % 40, (self.row + self.dy) % 40
  end
end

function page.build(root)
  local card = theme.card(root, "From a list of colours", 20, 62, 192, 260)
  moth.spawn { parent = card, image = heart(), x = 96, y = 120, scale = 14 }

  card = theme.card(root, "From a function of x and y", 224, 62, 192, 260)
  moth.spawn { parent = card, image = moth.pixels(40, 40, rings, CRISP), x = 96, y = 120, scale = 4 }

  card = theme.card(root, "One pixel at a time", 428, 62, 192, 260)
  moth.spawn(Ant, { parent = card, image = moth.canvas(40, 40, CRISP), x = 96, y = 120, scale = 4 })
end

return page
