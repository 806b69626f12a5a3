local theme = require "theme"

local page = { title = "Text", caption = "Resize the window: glyphs are rendered at its real resolution" }

local SANS = moth.font("moth-sans.ttf", 14, { fallbacks = { moth.font() } })
local OUTLINED = SANS:with { size = 30, outline = 2, outline_color = 0x6d3fa8 }
local SHADOWED = SANS:with { size = 30, shadow = { 2, 3 }, shadow_color = 0x1f6b58 }
local ZOOMING = SANS:with { size = 30, sdf = true }
local ARCADE = moth.font("art/arcade.fnt", 24)

local STORY = {
  theme.cream, "At dusk the ", theme.gold, "lantern", theme.cream, " woke, and every ", theme.pink, "moth",
  theme.cream, " in the garden came to see. They flew around it until the ", theme.sky, "moon",
  theme.cream, " went down, and not one could say why.",
}

local function draw_measured()
  local text = "Measured, with a fallback’s ♥"
  local width, height = SANS:measure(text)
  moth.gfx.rect(0, 0, width + 24, height + 8, { radius = 12, color = theme.gold })
  moth.gfx.text(text, 12, 4, { font = SANS, color = theme.dusk })
end

function page.build(root)
  local card = theme.card(root, "TTF: spans, wrapped and justified", 20, 62, 294, 150)
  moth.spawn { parent = card, text = STORY, font = SANS, x = 14, y = 10, width = 266, align = "justify" }
  moth.spawn { parent = card, draw = draw_measured, x = 14, y = 92 }

  card = theme.card(root, "Outline and shadow", 326, 62, 294, 150)
  moth.spawn { parent = card, text = "Velvet Wings", font = OUTLINED, color = theme.cream, x = 14, y = 18 }
  moth.spawn {
    parent = card, text = "Quiet Garden", font = SHADOWED, color = theme.mint, y = 70, width = 280, align = "right",
  }

  card = theme.card(root, "The built-in font", 20, 224, 192, 98)
  moth.spawn { parent = card, text = "Déjà vu, señor?\n5 € ← ↑ → ♥", font = moth.font(nil, 24), x = 14, y = 14 }

  card = theme.card(root, "BMFont", 224, 224, 192, 98)
  local score = moth.spawn { parent = card, text = 1250, font = ARCADE, x = 96, y = 42, origin_x = 0.5 }
  moth.spawn { parent = card, text = "HIGH SCORE", font = ARCADE, x = 96, y = 14, origin_x = 0.5 }
  moth.every(score, 0.1, function() score.text = score.text + 10 end)

  card = theme.card(root, "A distance field, for zooming", 428, 224, 192, 98)
  local word = moth.spawn {
    parent = card, text = "Flutter", font = ZOOMING, color = theme.pink,
    x = 96, y = 40, origin_x = 0.5, origin_y = 0.5, scale = 0.6, rotation = 0.2,
  }
  moth.tween(word, 1.5, { scale = 1.5, rotation = -0.1 }, { ease = "in_out_sine", yoyo = true, times = math.huge })
end

return page
