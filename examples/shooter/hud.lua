-- Hearts, meters and words.
local assets = require "assets"
local night = require "night"

local gfx, sheet = moth.gfx, assets.sheet
local hud = { GOLD = 0xffc84f, PALE = 0xd8d4f0 }

-- A centred line of text.
function hud.label(parent, y, text, color, font)
  return moth.spawn {
    parent = parent,
    text = text,
    font = font or assets.small,
    color = color or hud.PALE,
    x = moth.width / 2,
    y = y,
    origin_x = 0.5,
  }
end

function hud.announce(heading, hint)
  local banner = moth.spawn { parent = night.root, layer = assets.layers.hud, y = -14, alpha = 0 }
  hud.label(banner, 62, heading, hud.GOLD, assets.large)
  hud.label(banner, 92, hint)
  moth.start(banner, function()
    moth.wait(moth.tween(banner, 0.5, { y = 0, alpha = 1 }, { ease = "out_back" }))
    moth.tween(banner, 0.5, { alpha = 0 }, { delay = 1.8, finished = moth.destroy })
  end)
end

local function meter(x, y, width, fraction, color)
  gfx.rect(x - 1, y - 1, width + 2, 6, { color = 0x1a1426 })
  gfx.rect(x, y, width, 4, { color = 0x33204f })
  gfx.rect(x, y, math.ceil(width * fraction), 4, { color = color })
end

hud.Status = moth.kind { layer = assets.layers.hud }

function hud.Status.draw()
  local hero, boss, font = night.hero, night.boss, assets.small
  for i = 1, hero.max_hearts do
    gfx.sprite(sheet:frame(i <= hero.hearts and "heart" or "no_heart"), i * 14, 14)
  end
  meter(9, 25, 80, hero.charge, hero.charge == 1 and hud.GOLD or 0xa8552a)
  if hero.charge == 1 then
    gfx.text("Flare", 94, 21, { font = font, color = hud.GOLD })
  end
  gfx.text(night.hour, moth.width / 2, 6, { font = font, color = hud.PALE, origin_x = 0.5 })
  gfx.text(night.score, moth.width - 8, 4, { font = assets.large, color = hud.GOLD, origin_x = 1 })
  if moth.alive(boss) then
    meter(moth.width / 2 - 110, 22, 220, boss.health / boss.max_health, 0xf0569a)
  end
  if not moth.window.cursor then
    gfx.sprite(sheet:frame("sight"), moth.input.mouse())
  end
end

return hud
