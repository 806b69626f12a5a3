-- The ground and the scenery. Stones, trees and lamps stop bullets, so they give cover.
local assets = require "assets"
local effects = require "effects"
local lighting = require "lighting"
local night = require "night"

local Scenery = moth.kind { layer = assets.layers.standing, static = true }
local Obstacle = moth.kind(Scenery, { body = moth.body { radius = 10, y = -8, layer = "stone" } })

-- A character is 40 pixels of the graveyard each way.
local PLAN = {
  "Y.P.,.Y...,..,..P.Y.,.PY",
  "########################",
  "Y..,....P......,....Y..P",
  "...n.t.A......n..t.P....",
  "P....Y..,..........A.n.Y",
  "..t...n..l....l.t.......",
  ",......t..........Y..,..",
  "...l....................",
  "....................l...",
  "..,.P..n........A......,",
  ".........l....l...n..t..",
  "Y..A..t.................",
  "........n......t..A.n..P",
  "P..n.t...,....,.........",
  ".,......Y.......P..,...Y",
  "########################",
}
local OBSTACLES = { n = "round", t = "cross", A = "pointed", Y = "yew", P = "plum", l = "lamp" }

local function place(symbol, x, y)
  if symbol == "#" then
    night.spawn(Scenery, { image = assets.sheet:frame("fence"), x = x, y = y })
  elseif symbol == "," then
    night.spawn(Scenery, { image = assets.sheet:frame("bush"), x = x, y = y })
  elseif OBSTACLES[symbol] then
    local obstacle = night.spawn(Obstacle, { image = assets.sheet:frame(OBSTACLES[symbol]), x = x, y = y })
    if symbol == "l" then
      moth.spawn(lighting.Light, { parent = obstacle, y = -30, radius = 30, color = 0xffe0a0 })
      moth.spawn(lighting.Light, { parent = obstacle, y = -10, radius = 85, color = 0x906020 })
      moth.spawn(lighting.Warmth, { parent = obstacle, y = -10 })
    else
      moth.spawn(lighting.Shadow, { parent = obstacle })
    end
  end
end

return function()
  local ground = { image = "art/ground.png", layer = assets.layers.ground, origin_x = 0, origin_y = 0 }
  night.spawn(Scenery, ground)
  for row, line in ipairs(PLAN) do
    for column = 1, #line do
      place(line:sub(column, column), column * 40 - 20, row * 40 - 10)
    end
  end
  effects.emit(effects.FIREFLIES, night.WIDTH / 2, night.HEIGHT / 2, 0xa0d860)
  night.darkness = night.spawn(lighting.Darkness, {})
end
