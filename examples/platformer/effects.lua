-- Particles and lights.
local assets = require "assets"

local effects = {}

effects.DUST = moth.emitter {
  burst = 7, destroy = true, width = 8, height = 0, life = { 0.2, 0.4 }, speed = { 10, 40 },
  direction = { -math.pi, 0 }, drag = 4, scale = 2, sizes = { 1, 0.5 }, colors = { 0xfff6dc, 0xaed67a },
}
effects.SPARKS = moth.emitter {
  burst = 22, destroy = true, life = { 0.3, 0.9 }, speed = { 30, 130 }, drag = 4, gravity_y = 50,
  scale = { 1, 2 }, sizes = { 1, 0.6 }, colors = { 0xfff6dc, 0xffdf80, 0xe07e6e },
}
effects.SMOKE = moth.emitter {
  burst = 18, destroy = true, life = { 0.3, 0.6 }, speed = { 30, 90 }, drag = 5, gravity_y = -60,
  scale = { 3, 5 }, sizes = { 1, 0.2 }, colors = { 0xa2567a, 0x271e3d },
}
effects.SPLASH = moth.emitter {
  burst = 26, destroy = true, width = 10, height = 0, life = { 0.4, 0.7 }, speed = { 60, 170 },
  direction = { -2.1, -1 }, gravity_y = 480, scale = { 1, 2 }, colors = { 0xfff6dc, 0xa0d4ec, 0x3f64ab },
}
effects.EMBERS = moth.emitter {
  rate = 4, width = 6, life = { 0.6, 1.4 }, speed = { 3, 12 }, gravity_y = -16,
  colors = { 0xfff6dc, 0xf7ac62, 0xd8404f }, alphas = { 1, 1, 0 },
}

-- Plays an effect at an object's feet, or so many pixels above them.
function effects.burst(emitter, object, above)
  local y = object.y - (above or 0)
  moth.spawn { emitter = emitter, parent = object.parent, x = object.x, y = y, layer = assets.layers.above }
end

-- Gives an object a halo that swells to its size and then flickers.
function effects.glow(object, x, y, size, color)
  local glow = moth.spawn {
    image = "art/glow.png", parent = object, x = x, y = y, scale = 0,
    color = color or 0xff9440, alpha = 0.6, blend = "add", layer = assets.layers.light,
  }
  moth.tween(glow, 0.5, { scale = size }, { ease = "out_back" })
  moth.tween(glow, 0.4 + math.random() * 0.3, { alpha = 0.48 }, { yoyo = true, times = math.huge })
end

-- Gives an object a flame: a halo and rising embers.
function effects.kindle(object, x, y, size)
  effects.glow(object, x, y, size)
  moth.spawn { emitter = effects.EMBERS, parent = object, x = x, y = y }
end

return effects
