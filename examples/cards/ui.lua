-- Labels, buttons, sliders and a text box. Each is centred on its `x`, `y`.
local theme = require "theme"

local ui = {}

local function hovered(object)
  return moth.pick(moth.input.mouse()) == object
end

local function write(text, x, color, origin_x)
  moth.gfx.text(text, x, 0, { font = theme.body, color = color, origin_x = origin_x or 0.5, origin_y = 0.5 })
end

local function box(object, fields)
  moth.gfx.rect(-object.width / 2, -object.height / 2, object.width, object.height, fields)
end

function ui.minutes(seconds)
  return ("%d:%02d"):format(math.floor(seconds / 60), math.floor(seconds % 60))
end

function ui.label(parent, text, x, y, font, color)
  return moth.spawn {
    parent = parent, text = text, x = x, y = y, origin_x = 0.5, origin_y = 0.5,
    font = font or theme.body, color = color or theme.CREAM,
  }
end

-- Calls `action` when it is clicked, or when its `key` is pressed.
ui.Button = moth.kind { width = 260, height = 76, label = "", primary = false, glow = 0 }

function ui.Button:update(dt)
  local over = hovered(self)
  self.glow = self.glow + ((over and 1 or 0) - self.glow) * 14 * dt
  if moth.input.pressed("mouse_left") then
    self.armed = over
  end
  local clicked = over and self.armed and moth.input.released("mouse_left")
  self.armed = self.armed and moth.input.down("mouse_left")
  if clicked or self.key and moth.input.consume(self.key) then
    theme.sounds.click:play()
    self.action()
  end
end

function ui.Button:draw()
  box(self, { radius = 20, color = self.primary and theme.GOLD or theme.SLATE, flash = 0.2 * self.glow })
  write(self.label, 0, self.primary and theme.INK or theme.CREAM)
end

-- Has a `value` from 0 to 1, and calls `changed(value)` while it is dragged.
ui.Slider = moth.kind { width = 400, height = 64, value = 0 }

function ui.Slider:update()
  if moth.input.pressed("mouse_left") and hovered(self) then
    self.held = true
  end
  if self.held then
    local x = moth.to_local(self, moth.input.mouse())
    self.value = math.max(0, math.min(1, x / (self.width - 40) + 0.5))
    self.changed(self.value)
    if not moth.input.down("mouse_left") then
      self.held = false
      theme.sounds.home:play()
    end
  end
end

function ui.Slider:draw()
  local length = self.width - 40
  moth.gfx.rect(-length / 2, -7, length, 14, { radius = 7, color = theme.INK })
  moth.gfx.rect(-length / 2, -7, length * self.value, 14, { radius = 7, color = theme.GOLD })
  moth.gfx.circle(length * (self.value - 0.5), 0, self.held and 24 or 20, { color = theme.CREAM })
end

-- Shows and flips the boolean `subject[field]`.
ui.Switch = moth.kind(ui.Button, { width = 104, height = 56, knob = 0 })

function ui.Switch:init()
  self.action = function() self.subject[self.field] = not self.subject[self.field] end
end

function ui.Switch:update(dt)
  ui.Button.update(self, dt)
  self.on = self.subject[self.field]
  self.knob = self.knob + ((self.on and 1 or 0) - self.knob) * 18 * dt
end

function ui.Switch:draw()
  box(self, { radius = 28, color = self.on and theme.GOLD or theme.INK, flash = 0.1 * self.glow })
  moth.gfx.circle(48 * self.knob - 24, 0, 20, { color = theme.CREAM })
end

-- Collects what is typed in `value`.
ui.TextBox = moth.kind { width = 480, height = 76, value = "", room = 300 }

function ui.TextBox:update()
  if moth.input.repeated("backspace") and self.value ~= "" then
    self.value = self.value:sub(1, utf8.offset(self.value, -1) - 1)
  end
  for character in moth.input.text():gmatch(utf8.charpattern) do
    if theme.body:measure(self.value .. character) <= self.room and #self.value < 64 then
      self.value = self.value .. character
      theme.sounds.click:play()
    end
  end
end

function ui.TextBox:draw()
  box(self, { radius = 14, color = theme.INK })
  write(self.value, 0, theme.CREAM)
  if moth.time() % 1 < 0.6 then
    moth.gfx.rect(theme.body:measure(self.value) / 2 + 4, -20, 3, 40, { color = theme.GOLD })
  end
end

return ui
