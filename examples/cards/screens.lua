-- The title and the table. Each screen is one root object, so one call destroys it.
local Board = require "board"
local Candle = require "candle"
local Card = require "card"
local dialogs = require "dialogs"
local rules = require "rules"
local theme = require "theme"
local ui = require "ui"

local screens = {}
local current

local function show(root)
  if current then
    moth.destroy(current)
  end
  current, root.alpha = root, 0
  moth.tween(root, 0.3, { alpha = 1 })
  return root
end

-- Makes a button's action, which pauses the screen while a dialog is open.
local function opens(dialog)
  return function()
    current.paused = true
    dialog(function() current.paused = false end)
  end
end

local function new_deal()
  screens.play(math.random(#rules.DEALS))
end

function screens.title()
  local root = show(moth.spawn {})
  ui.label(root, "Last Candle", 960, 170, theme.title)
  ui.label(root, "a patience of moon, flame, leaf and wing", 960, 290, theme.body, theme.MIST)
  moth.spawn(Candle, { parent = root, x = 960, y = 830, tall = 190 })
  for suit, x in ipairs { -560, -300, 300, 560 } do
    local card = moth.spawn(Card, { parent = root, suit = suit, rank = 1, x = 960, y = 640, scale = 0, order = -1 })
    local place = { x = 960 + x, y = 540 + math.abs(x) / 5, rotation = x / 2200, scale = 1.25 }
    moth.start(card, function()
      moth.wait(moth.tween(card, 0.7, place, { ease = "out_back", delay = 0.1 * suit }))
      moth.tween(card, 1.6 + 0.2 * suit, { y = card.y - 18 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
    end)
  end
  for i, button in ipairs {
    { label = "How to play", action = opens(dialogs.help) },
    { label = "Best results", action = opens(dialogs.results) },
    { label = "Play", action = new_deal, key = "enter", primary = true, scale = 1.15 },
    { label = "Settings", action = opens(dialogs.settings) },
    { label = "Quit", action = moth.quit },
  } do
    button.parent, button.x, button.y = root, 960 + 310 * (i - 3), 940
    moth.spawn(ui.Button, button)
  end
end

function screens.play(number)
  local board = show(moth.spawn(Board, { number = number }))
  local menu = moth.spawn { parent = board }
  local function again()
    screens.play(number)
  end
  for i, button in ipairs {
    { label = "Start over", action = again },
    { label = "New deal", action = new_deal },
    { label = "How to play", action = opens(dialogs.help) },
    { label = "Settings", action = opens(dialogs.settings) },
    { label = "Leave", action = screens.title },
  } do
    button.parent, button.x, button.y = menu, 1750, 500 + 96 * i
    moth.spawn(ui.Button, button)
  end

  local function conclude()
    if board.outcome == "won" then
      local moves, seconds = board.game.moves, math.floor(board.seconds)
      local score = 500 + 100 * moves + math.max(0, 300 - seconds)
      dialogs.won(screens.title, { deal = number, moves = moves, seconds = seconds, score = score })
    else
      dialogs.lost(again, new_deal, board.outcome)
    end
  end
  function board.ended()
    moth.destroy(menu)
    moth.after(board, 1.4, conclude)
  end
end

return screens
