-- Last Candle: a patience. Bring four suits home before the candle burns out.
local saved = require "saved"
local screens = require "screens"
local theme = require "theme"

local STARS = moth.emitter {
  image = "art/spark.png", rate = 5, width = moth.width, height = 700,
  life = { 2, 4 }, scale = { 0.15, 0.4 }, sizes = { 0, 1, 0 },
}

function moth.load()
  saved.apply_settings()
  moth.spawn { image = "art/night.png", origin_x = 0, origin_y = 0, layer = -1 }
  moth.spawn { emitter = STARS, x = moth.width / 2, y = 350, color = theme.MIST, layer = -1 }
  theme.sounds.waltz:play { bus = "music", loop = true, fade_in = 2 }
  screens.title()
end

function moth.quitting()
  saved.write_settings() -- F11 works outside the settings screen too.
end
