-- A panel with an optional `heading` and `note`, and `items` that each have a `label` and an `action`.
local assets = require "assets"

local gfx, input = moth.gfx, moth.input
local PANEL = moth.image("art/panel.png"):nine_slice(4)
local ROW = 13

local Menu = moth.kind { layer = assets.layers.menu, x = moth.width / 2, y = moth.height / 2, choice = 1 }

function Menu:init()
  local rows = #self.items + (self.heading and 1.4 or 0) + (self.note and 1 or 0)
  self.image, self.width, self.height = PANEL, self.heading and 164 or 120, 2 * math.floor(rows * ROW / 2) + 14
  self.y, self.alpha = self.y + 12, 0
  moth.tween(self, 0.25, { y = self.y - 12, alpha = 1 }, { ease = "out_cubic" })
end

function Menu:update()
  local step = (input.repeated("go_down") and 1 or 0) - (input.repeated("go_up") and 1 or 0)
  if step ~= 0 then
    self.choice = (self.choice - 1 + step) % #self.items + 1
    assets.sounds.select:play()
  elseif input.consume("confirm") then
    assets.sounds.select:play { pitch = 1.5 }
    self.items[self.choice]:action()
  end
end

local function line(text, y, color)
  gfx.text(text, 0, y, { font = assets.font, color = color, origin_x = 0.5 })
end

function Menu:draw()
  local top = 7 - self.height / 2
  if self.heading then line(self.heading, top, assets.AMBER) end
  if self.note then line(self.note, top + ROW, assets.LIME) end
  for i, item in ipairs(self.items) do
    local y = self.height / 2 - 7 - (#self.items - i + 1) * ROW
    line(item.label, y, i == self.choice and assets.CREAM or assets.GREY)
    if i == self.choice then
      local x = -assets.font:measure(item.label) / 2 - 9 + math.sin(moth.time() * 6)
      gfx.sprite(assets.sheet:frame("flame_1"), x, y + 6)
    end
  end
end

return Menu
