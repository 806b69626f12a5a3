-- Gravelight: keep the lantern burning until dawn. This file leads from screen to screen.
-- `moth examples/shooter -- boss` skips the waves.
local Hero = require "hero"
local assets = require "assets"
local build_graveyard = require "graveyard"
local hud = require "hud"
local night = require "night"
local play_waves = require "waves"

local input = moth.input
local best = moth.save.read("best") or 0
local curtain = { alpha = 1 }

local function fade(alpha)
  return moth.tween(curtain, 0.35, { alpha = alpha })
end

local function wait_for_start()
  moth.wait(function()
    return input.consume("start")
  end)
  assets.sounds.ember:play()
  moth.wait(fade(1))
end

-- A page of text over the dimmed graveyard.
local function page(dimness)
  local function dim()
    moth.gfx.rect(0, 0, moth.width, moth.height, { color = 0x0d0a1c, alpha = dimness })
  end
  return moth.spawn { parent = night.root, layer = assets.layers.hud, draw = dim }
end

local function prompt(parent, y, text)
  local label = hud.label(parent, y, text, 0xffffff)
  moth.tween(label, 0.7, { alpha = 0.55 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
end

local function set_stage(camera_offset)
  night.reset()
  build_graveyard()
  night.hero = night.spawn(Hero, { x = night.WIDTH / 2, y = night.HEIGHT / 2 + 10 })
  moth.camera:follow(night.hero, { smoothing = 0.15, offset_y = camera_offset })
  moth.teleport(moth.camera)
  assets.play_music("night")
  fade(0)
end

local function show_title()
  set_stage(-20)
  night.hero.paused = true
  local title = page(0.1)
  local logo = moth.spawn { parent = title, image = assets.sheet:frame("title"), x = moth.width / 2, y = -40 }
  moth.tween(logo, 0.9, { y = 76 }, { ease = "out_back" })
  hud.label(title, 114, "Keep the lantern burning until dawn")
  prompt(title, 232, "Click, or press Enter or (A)")
  hud.label(title, 252, best > 0 and ("Best score %d"):format(best) or "", hud.GOLD)
  for i, row in ipairs {
    { "Move", "W A S D", "left stick" },
    { "Shoot", "mouse or arrows", "right stick" },
    { "Flare", "Space or right click", "any trigger" },
  } do
    hud.label(title, 300, row[1], hud.GOLD).x = i * 170 - 20
    hud.label(title, 315, row[2]).x = i * 170 - 20
    hud.label(title, 329, row[3], 0x9a9db4).x = i * 170 - 20
  end
  wait_for_start()
end

local function play(only_boss)
  set_stage(-8)
  night.spawn(hud.Status, {})
  night.playing = true
  moth.start(night.hero, function()
    play_waves(only_boss)
  end)
  moth.wait(function()
    return night.outcome
  end)
  night.playing = false
end

local function show_ending()
  local won, record = night.outcome == "won", night.score > best
  if record then
    best = night.score
    moth.save.write("best", best)
  end
  moth.bus("music"):stop(1)
  moth.tween(night.darkness, 3, { ambient_color = won and 0xffd8c0 or 0x181830 })
  moth.wait(1.5)
  assets.sounds[won and "win" or "lose"]:play()
  local ending = page(won and 0.05 or 0.6)
  ending.alpha = 0
  hud.label(ending, 76, won and "Dawn breaks" or "The lantern is out", hud.GOLD, assets.large)
  hud.label(ending, 108, won and "The dead sleep again" or "The night goes on without you")
  hud.label(ending, 226, ("Score %d"):format(night.score), 0xffffff, assets.large)
  hud.label(ending, 256, record and "A new best!" or ("Best %d"):format(best), hud.GOLD)
  prompt(ending, 300, "Click, or press Enter or (A)")
  moth.wait(moth.tween(ending, 0.8, { alpha = 1 }))
  wait_for_start()
end

local pause_page

local function set_paused(paused)
  night.root.paused = paused
  if pause_page then
    moth.destroy(pause_page)
  end
  if paused then
    pause_page = page(0.6)
    hud.label(pause_page, 140, "Paused", hud.GOLD, assets.large)
    hud.label(pause_page, 200, "Esc or Start goes on. Q or Back quits.")
  end
end

function moth.load(arguments)
  moth.camera.bounds = { 0, 0, night.WIDTH, night.HEIGHT }
  moth.start(function()
    while true do
      show_title()
      play(arguments[1] == "boss")
      show_ending()
    end
  end)
end

function moth.update()
  local fighting = night.playing and not night.root.paused
  if night.playing and input.pressed("pause") then
    set_paused(fighting)
  elseif not fighting and input.pressed("quit") then
    moth.quit()
  end
  moth.window.cursor = not (fighting and night.hero.by_mouse)
end

function moth.focus(focused)
  if night.playing and not focused then
    set_paused(true)
  end
end

function moth.draw()
  moth.gfx.rect(0, 0, moth.width, moth.height, { color = 0x0d0a1c, alpha = curtain.alpha })
end
