-- Panels that open over a screen. Each takes the function to call when it closes.
local saved = require "saved"
local theme = require "theme"
local ui = require "ui"

local dialogs = {}

local Panel = moth.kind { x = 960, y = 600, alpha = 0, layer = 2 }

function Panel:init()
  -- The veil is in front of the screen, so it takes the clicks that miss the panel.
  moth.spawn { parent = self, order = -1, width = 2400, height = 1400, draw = function()
    moth.gfx.rect(-1200, -700, 2400, 1400, { color = theme.INK, alpha = self.veil or 0.7 })
  end }
  ui.label(self, self.heading, 0, 84 - self.height / 2, theme.heading, theme.GOLD)
  moth.tween(self, 0.25, { y = 540, alpha = 1 }, { ease = "out_cubic" })
end

function Panel:draw()
  local x, y = -self.width / 2, -self.height / 2
  moth.gfx.rect(x, y, self.width, self.height, { radius = 32, color = theme.PANEL })
  moth.gfx.rect(x + 12, y + 12, self.width - 24, self.height - 24, { radius = 22, outline = 2, color = theme.GOLD })
end

-- Adds a button at the foot, which closes the panel.
function Panel:button(label, x, key, action)
  moth.spawn(ui.Button, {
    parent = self, label = label, x = x, y = self.height / 2 - 88, key = key, primary = x >= 0,
    action = function()
      moth.destroy(self)
      action()
    end,
  })
end

function dialogs.help(close)
  local panel = moth.spawn(Panel, { heading = "How to play", width = 1200, height = 860 })
  for i, text in ipairs {
    "Bring each suit home, from 1 up to 9. Click a card to send it there, or drag it.",
    "In the columns, a card goes on the next higher rank of any other suit. A run moves as one.",
    "A perch holds one card. An empty column takes any card or run.",
    "Every move burns the candle, except going home. Each deal can be won before it goes out.",
  } do
    local y = 124 * i - 330
    moth.spawn { parent = panel, image = theme.suits[i], x = -480, y = y, scale = 0.28, color = theme.MIST }
    moth.spawn {
      parent = panel, text = text, font = theme.body, color = theme.CREAM, x = -410, y = y, width = 940, origin_y = 0.5,
    }
  end
  panel:button("Back", 0, "escape", close)
end

function dialogs.settings(close)
  local panel = moth.spawn(Panel, { heading = "Settings", width = 820, height = 640 })
  for i, label in ipairs { "Music", "Effects", "Fullscreen" } do
    ui.label(panel, label, -320, 96 * i - 190).origin_x = 0
  end
  for i, name in ipairs { "music", "effects" } do
    moth.spawn(ui.Slider, {
      parent = panel, x = 140, y = 96 * i - 190, value = moth.bus(name).volume,
      changed = function(value) moth.bus(name).volume = value end,
    })
  end
  moth.spawn(ui.Switch, { parent = panel, x = 268, y = 98, subject = moth.window, field = "fullscreen" })
  panel:button("Done", 0, "escape", function()
    saved.write_settings()
    close()
  end)
end

function dialogs.results(close, newest)
  local panel = moth.spawn(Panel, { heading = "Best results", width = 1000, height = 860 })
  local function row(y, font, color, cells)
    for i, x in ipairs { -400, -350, 90, 250, 420 } do
      ui.label(panel, cells[i] or "", x, y, font, color).origin_x = i == 2 and 0 or 1
    end
  end
  row(-244, theme.small, theme.MIST, { "", "Name", "Deal", "Time", "Score" })
  for place = 1, saved.PLACES do
    local result, y = saved.results[place], 66 * place - 246
    if result then
      local cells = { place, result.name, result.deal, ui.minutes(result.seconds), result.score }
      row(y, theme.body, result == newest and theme.GOLD or theme.CREAM, cells)
    else
      row(y, theme.body, theme.SLATE, { place, "-" })
    end
  end
  panel:button("Back", 0, "escape", close)
end

function dialogs.won(close, result)
  local panel = moth.spawn(Panel, { heading = "All are home", width = 660, height = 540, veil = 0 })
  local summary = ("%d moves to spare, in %s"):format(result.moves, ui.minutes(result.seconds))
  ui.label(panel, summary, 0, -112, theme.small, theme.MIST)
  ui.label(panel, result.score .. " points", 0, -62)
  if not saved.place_for(result.score) then
    ui.label(panel, "Not one of the best, this time", 0, 50, theme.small, theme.MIST)
    panel:button("Go on", 0, "enter", close)
    return
  end
  ui.label(panel, "Type your name", 0, 6, theme.small, theme.MIST)
  local box = moth.spawn(ui.TextBox, { parent = panel, y = 72 })
  panel:button("Save", 0, "enter", function()
    result.name = box.value:match("%S.*") or "A moth"
    saved.add_result(result)
    dialogs.results(close, result)
  end)
end

function dialogs.lost(again, deal, outcome)
  local heading = outcome == "dark" and "The candle is out" or "No move is left"
  local panel = moth.spawn(Panel, { heading = heading, width = 820, height = 380 })
  ui.label(panel, "There is a way through this deal.", 0, -10, theme.body, theme.MIST)
  panel:button("New deal", -150, nil, deal)
  panel:button("Try again", 150, "enter", again)
end

return dialogs
