local theme = require "theme"

local page = { title = "Particles", caption = "An emitter describes an effect once. Click a card for a burst." }

local UP = -math.pi / 2

local FIRE = moth.emitter {
  image = "art/glow.png", rate = 70, width = 36, height = 0,
  life = { 0.6, 1.2 }, speed = { 20, 60 }, direction = { UP - 0.2, UP + 0.2 }, gravity_y = -120,
  sizes = { 0.7, 0.8, 0.1 }, colors = { 0xff9030, 0xff4818, 0x802060 }, alphas = { 0, 0.6, 0.8, 0.6, 0 },
}

local FOUNTAIN = moth.emitter {
  image = "art/spark.png", rate = 90,
  life = 1.5, speed = { 250, 320 }, direction = { UP - 0.13, UP + 0.13 }, gravity_y = 380,
  scale = { 0.2, 0.45 }, aligned = true, colors = { 0xffffff, theme.sky, 0x3a78c2 }, alphas = { 1, 1, 1, 0 },
}

local VORTEX = moth.emitter {
  image = "art/spark.png", rate = 100, shape = "ring", width = 120,
  life = 1.6, speed = -34, outward = true, swirl = 2.5,
  sizes = { 0, 0.5, 0.3, 0.1 }, colors = { theme.violet, theme.pink, theme.cream },
}

local SNOW = moth.emitter {
  image = "art/spark.png", rate = 24, width = 160, height = 0,
  life = 4, speed = { 60, 110 }, direction = { 1.4, 1.8 }, spin = { -2, 2 }, scale = { 0.2, 0.6 },
}

local BURST = moth.emitter {
  image = "art/spark.png", burst = 50, destroy = true,
  life = { 0.4, 0.9 }, speed = { 60, 260 }, drag = 3, gravity_y = 200, spin = { -6, 6 },
  sizes = { 0.8, 0 }, colors = { theme.cream, theme.gold, theme.pink },
}

local function burst(card)
  local x, y = moth.input.mouse()
  moth.spawn { parent = card.parent, emitter = BURST, x = x, y = y, blend = "add" }
end

local function exhibit(root, place, label, emitter, y)
  local card = theme.card(root, label, 20 + 153 * place, 62, 141, 260)
  card.clicked = burst
  local window = moth.spawn { parent = card, clip = { 0, 0, 141, 234 } }
  moth.spawn { parent = window, emitter = emitter, x = 70, y = y, blend = "add" }
end

function page.build(root)
  exhibit(root, 0, "Colour over life", FIRE, 200)
  exhibit(root, 1, "Gravity", FOUNTAIN, 200)
  exhibit(root, 2, "A ring with swirl", VORTEX, 124)
  exhibit(root, 3, "A line, clipped", SNOW, -10)
end

return page
