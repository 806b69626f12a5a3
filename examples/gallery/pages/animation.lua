local theme = require "theme"

local page = { title = "Sheets and animation", caption = "From Aseprite, TexturePacker or a plain image" }

-- Aseprite's tags become animations, with their directions and durations.
local function aseprite(card)
  local sheet = moth.sheet("art/moth.json")
  moth.spawn { parent = card, animation = sheet.animations.fly, x = 54, y = 76, scale = 0.8 }
  moth.spawn { parent = card, animation = sheet.animations.rest, x = 140, y = 76, scale = 0.8 }
  for i, frame in ipairs(sheet.frames) do
    moth.spawn { parent = card, image = frame, x = 42 + (i - 1) % 3 * 54, y = i > 3 and 202 or 158, scale = 0.42 }
  end
end

-- Frames that were trimmed and rotated for packing play as they were drawn, around their pivot.
local function texture_packer(card)
  local hop = moth.sheet("art/sprout.json"):animation("hop", { fps = 10 })
  moth.spawn { parent = card, animation = hop, x = 58, y = 118, scale = 0.75 }
  local slow = moth.spawn { parent = card, animation = hop, x = 134, y = 118, scale = 0.75, scale_x = -1 }
  moth.playback(slow):set_speed(0.4)
  moth.spawn { parent = card, image = "art/sprout.png", x = 98, y = 182, scale = 0.5 }
end

-- This coin spins three times, and then its on_end makes it jump and start again.
local function grid(card)
  local cells = moth.image("art/coin.png"):grid(48, 48)
  local function jump(coin)
    moth.tween(coin, 0.25, { y = 44 }, { ease = "out_quad", yoyo = true })
    moth.playback(coin):restart()
  end
  moth.spawn { parent = card, animation = moth.animation(cells, { fps = 12, loop = 3, on_end = jump }), x = 96, y = 84 }
  moth.spawn { parent = card, image = "art/coin.png", x = 96, y = 182, scale = 0.55 }
end

function page.build(root)
  aseprite(theme.card(root, "Aseprite: tags and durations", 20, 62, 192, 260))
  texture_packer(theme.card(root, "TexturePacker: trimmed, rotated", 224, 62, 192, 260))
  grid(theme.card(root, "A grid, with an end callback", 428, 62, 192, 260))
end

return page
