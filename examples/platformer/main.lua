-- Wick: light every lamp on the way, and then the beacon. This file leads from screen to screen.
local assets = require "assets"
local effects = require "effects"
local Hud = require "hud"
local Level = require "level"
local Menu = require "menu"

-- The level to go on from, and the most fireflies caught in each.
local progress = moth.save.read("progress") or { level = 1, best = {}, music = true }
local level, menu, curtain
local show_title, play

local function save()
  local ok, reason = moth.save.write("progress", progress)
  if not ok then print(reason) end
end

local function close_menu()
  if menu then moth.destroy(menu) end
  menu = nil
end

-- Fades out, clears the screen, calls `show(number)` and fades in.
local function change(show, number)
  if menu then menu.paused = true end
  moth.start(function()
    moth.wait(moth.tween(curtain, 0.3, { alpha = 1 }))
    close_menu()
    moth.destroy(level)
    show(number)
    moth.tween(curtain, 0.4, { alpha = 0 })
  end)
end

local function link(label, show, number)
  return { label = label, action = function() change(show, number) end }
end

local function music_switch()
  local function label() return progress.music and "Music: on" or "Music: off" end
  return { label = label(), action = function(item)
    progress.music = not progress.music
    moth.bus("music"):fade(progress.music and 1 or 0, 0.3)
    item.label = label()
    save()
  end }
end

local function total_caught()
  local total = 0
  for _, count in pairs(progress.best) do
    total = total + count
  end
  return total
end

local function finished(_, won)
  local number, leave = level.number, link("Back to title", show_title)
  if not won then
    menu = moth.spawn(Menu, { heading = "Your flame went out", items = { link("Try again", play, number), leave } })
    return
  end
  progress.best[number] = math.max(progress.best[number] or 0, level.caught)
  progress.level = number % #Level.FILES + 1
  save()
  if number < #Level.FILES then
    menu = moth.spawn(Menu, {
      heading = "The beacon is lit!", note = ("%d of %d fireflies"):format(level.caught, level.fireflies),
      items = { link("Walk on", play, number + 1), link("Play it again", play, number) }, x = 100,
    })
  else
    menu = moth.spawn(Menu, {
      heading = "The whole valley shines!", note = ("%d fireflies in all"):format(total_caught()),
      items = { leave }, x = 100,
    })
  end
end

function play(number)
  level = moth.spawn(Level, { number = number, finished = finished })
  moth.spawn(Hud, { parent = level })
end

-- The title stands in the level that comes next. One that is `over` takes no input.
function show_title()
  level = moth.spawn(Level, { number = progress.level, over = true })
  local logo = moth.spawn { image = "art/logo.png", parent = level, x = 160, y = -30, layer = assets.layers.hud }
  moth.spawn { emitter = effects.EMBERS, parent = logo, x = -11, y = -16, layer = assets.layers.hud }
  moth.tween(logo, 1, { y = 40 }, { ease = "out_back" })

  local items = { link("New game", play, 1), music_switch(), { label = "Quit", action = function() moth.quit() end } }
  if progress.level > 1 then
    table.insert(items, 1, link("Continue", play, progress.level))
  end
  menu = moth.spawn(Menu, { items = items, y = 140 })
end

local function resume()
  close_menu()
  level.paused = false
end

local function pause()
  if menu or level.over or curtain.alpha > 0 then return end
  level.paused = true
  menu = moth.spawn(Menu, { heading = "Paused", items = {
    { label = "Resume", action = resume }, link("Start over", play, level.number),
    music_switch(), link("Back to title", show_title),
  } })
end

function moth.load()
  curtain = moth.spawn {
    layer = assets.layers.curtain,
    draw = function() moth.gfx.rect(0, 0, moth.width, moth.height, { color = assets.INK }) end,
  }
  moth.tween(curtain, 0.8, { alpha = 0 })
  moth.bus("music").volume = progress.music and 1 or 0
  assets.sounds.waltz:play { bus = "music", loop = true, fade_in = 1 }
  show_title()
end

function moth.update()
  if not moth.input.pressed("back") then return end
  if level.paused and not menu.paused then resume() else pause() end
end

function moth.focus(focused)
  if not focused then pause() end
end
