local cast = require "cast"

local page = { title = "An LDtk level", caption = "Its entities become objects. The hills have parallax." }

local FAR, NEAR = -2, -1
moth.layer(FAR, { parallax = 0.25 })
moth.layer(NEAR, { parallax = 0.5 })

-- Takes only the place from an entity, so that the kind keeps the size of its own picture.
local function standing(kind, lift)
  return function(fields)
    return moth.spawn(kind, { parent = fields.parent, x = fields.x, y = fields.y - lift })
  end
end

function page.build(root)
  moth.spawn(cast.Hills, { parent = root, layer = FAR, y = 150, span = 800, color = 0x1d1a3e })
  moth.spawn(cast.Hills, { parent = root, layer = NEAR, y = 215, span = 800, color = 0x28234f })

  local map = moth.map("maps/garden.ldtk", { level = "Garden" })
  map:layer("background color").visible = false
  local level = moth.spawn { parent = root, map = map, scale = 0.5 }
  map:spawn({
    Coin = standing(cast.Coin, 32),
    Lantern = standing(cast.Lantern, 0),
    Sprout = standing(cast.Sprout, 0),
  }, { parent = level })

  local guide = moth.spawn(cast.Moth, { parent = root, x = 448, y = 100, reach = 220, pace = 0.5, phase = -0.9 })
  moth.camera.bounds = { moth.bounds(level) }
  moth.camera:follow(guide, { smoothing = 0.4 })
end

return page
