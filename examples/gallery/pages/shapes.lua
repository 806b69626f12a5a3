local theme = require "theme"

local page = { title = "Shapes", caption = "Filled or outlined, smooth at any size, and in the same batch as sprites" }

local gfx = moth.gfx

local function rectangles()
  gfx.rect(20, 20, 60, 44, { color = theme.sky })
  gfx.rect(20, 74, 60, 16, { radius = 8, color = theme.violet })
  gfx.rect(100, 20, 80, 70, { radius = 16, outline = 4, color = theme.pink })
  gfx.rect(236, 55, 52, 52, { radius = 10, origin_x = 0.5, origin_y = 0.5, rotation = moth.time(), color = theme.gold })
end

local function circles()
  gfx.circle(50, 55, 32, { color = theme.mint })
  gfx.circle(132, 55, 34, { outline = 2, color = theme.cream })
  gfx.circle(132, 55, 34, { outline = 3, scale_y = 0.35, rotation = -moth.time(), color = theme.gold })
  gfx.circle(216, 55, 30, { color = theme.pink, alpha = 0.7 })
  gfx.circle(248, 55, 30, { color = theme.sky, alpha = 0.7 })
end

local ZIGZAG = { 0, 50, 20, 0, 40, 50, 60, 0 }

local function lines()
  gfx.line(ZIGZAG, { x = 24, y = 32, width = 10, color = theme.gold })
  gfx.line(ZIGZAG, { x = 117, y = 32, width = 10, join = "bevel", cap = "square", color = theme.sky })
  gfx.line(ZIGZAG, { x = 210, y = 32, width = 10, join = "round", cap = "round", color = theme.pink })
end

local function star(tips, inner, outer)
  local points = {}
  for i = 1, 2 * tips do
    local angle, radius = i * math.pi / tips, i % 2 == 0 and outer or inner
    points[i] = { radius * math.sin(angle), -radius * math.cos(angle) }
  end
  return points
end

local STAR, SUN = star(5, 17, 40), star(12, 27, 37)
local BOLT = { 10, -38, -22, 6, -3, 6, -10, 38, 22, -8, 3, -8 }

local function polygons()
  gfx.polygon(STAR, { x = 56, y = 58, color = theme.gold })
  gfx.polygon(BOLT, { x = 144, y = 55, color = theme.mint })
  gfx.polygon(SUN, { x = 232, y = 55, outline = 3, join = "round", rotation = moth.time() / 3, color = theme.violet })
end

function page.build(root)
  moth.spawn { parent = theme.card(root, "Rectangles", 20, 62, 294, 124), draw = rectangles }
  moth.spawn { parent = theme.card(root, "Circles", 326, 62, 294, 124), draw = circles }
  moth.spawn { parent = theme.card(root, "Lines: miter, bevel and round", 20, 198, 294, 124), draw = lines }
  moth.spawn { parent = theme.card(root, "Concave polygons", 326, 198, 294, 124), draw = polygons }
end

return page
