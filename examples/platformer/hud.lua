-- Hearts, lamps and fireflies along the top. Its parent is the level.
local assets = require "assets"

local gfx, animations = moth.gfx, assets.sheet.animations
local COUNT = { font = assets.font, color = assets.CREAM }

local Hud = moth.kind { layer = assets.layers.hud }

function Hud:init()
  local title = moth.spawn {
    text = self.parent.map.properties.title, font = assets.big_font, color = assets.CREAM,
    parent = self, x = moth.width / 2, y = -30, origin_x = 0.5,
  }
  moth.start(title, function()
    moth.wait(moth.tween(title, 0.6, { y = 26 }, { ease = "out_back", delay = 0.2 }))
    moth.tween(title, 0.5, { alpha = 0 }, { delay = 1.4, finished = moth.destroy })
  end)
end

-- A row of icons, of which the first few are full.
local function gauge(icons, x, full, total)
  for i = 1, total do
    gfx.sprite(icons.frames[i <= full and 1 or 2], x + 10 * (i - 1), 10)
  end
end

function Hud:draw()
  local level = self.parent
  gauge(animations.heart, 10, level.hero.hearts, level.hero.MAX_HEARTS)
  gauge(animations.flame, moth.width / 2 - 5 * (level.lamps - 1), level.lit, level.lamps)
  gfx.sprite(animations.firefly.frames[1], moth.width - 45, 10)
  gfx.text(level.caught .. "/" .. level.fireflies, moth.width - 38, 4, COUNT)
end

return Hud
