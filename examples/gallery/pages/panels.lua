local cast = require "cast"
local theme = require "theme"

local page = { title = "Nine-slices and clips", caption = "Borders keep their size. Scroll the list with the wheel." }

local PANEL = moth.image("art/panel.png"):nine_slice(20)
local SPECIES = {
  "Luna moth", "Atlas moth", "Garden tiger", "Rosy maple", "Elephant hawk", "Emperor", "Cinnabar", "Silver Y",
  "Comet moth", "White ermine", "Brimstone", "Peach blossom",
}
local ROW, LIST_HEIGHT = 32, 196

local List = moth.kind { scroll = 0 }

function List:init()
  for i, name in ipairs(SPECIES) do
    local y = (i - 0.5) * ROW
    moth.spawn(cast.Coin, { parent = self, x = 20, y = y, scale = 0.4 })
    moth.spawn { parent = self, text = name, font = theme.body, color = theme.cream, x = 40, y = y, origin_y = 0.5 }
  end
end

function List:update(dt)
  local _, wheel = moth.input.wheel()
  self.scroll = math.max(0, math.min(#SPECIES * ROW - LIST_HEIGHT, self.scroll - wheel * ROW))
  self.y = self.y + (-self.scroll - self.y) * math.min(1, 12 * dt)
end

local function nine_slices(card)
  moth.spawn { parent = card, image = PANEL, x = 52, y = 48, scale = 0.75 }
  moth.spawn { parent = card, image = PANEL, x = 184, y = 48, scale = 0.75, width = 224 }
  local growing = moth.spawn {
    parent = card, image = PANEL, x = 147, y = 160, scale = 0.75, width = 200, height = 90,
    text = "Any size", font = theme.heading, align = "center",
  }
  moth.tween(growing, 2, { width = 330, height = 180 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
end

local function clipped_list(card)
  moth.spawn { parent = card, image = PANEL, x = 147, y = 124, scale = 0.5, width = 520, height = 440 }
  local window = moth.spawn { parent = card, x = 34, y = 26, clip = { 0, 0, 226, LIST_HEIGHT } }
  moth.spawn(List, { parent = window, scroll = 16 })
end

function page.build(root)
  nine_slices(theme.card(root, "One picture of 64 × 64", 20, 62, 294, 260))
  clipped_list(theme.card(root, "A clip bounds an object and its children", 326, 62, 294, 260))
end

return page
