-- The `tiles` option of `moth.body`.
local check = require "check"

---How a tile collides. `true` is its collision shapes, or else its whole cell. `left` and `right`
---are how much of the cell is filled at each side, from 0 to 1.
---@alias moth.TileShape boolean|moth.TileShapeName|{ left?: number, right?: number, one_way?: boolean }

---The whole cell, solid or only from above, or a slope across it as seen from left to right.
---@alias moth.TileShapeName "solid"|"one_way"|"slope_up"|"slope_down"

---A key, whether it is solid, one-way, and uses its shapes, then its left and right heights.
---@alias TileRule any[]

local NAMED = {
  solid = {},
  one_way = { one_way = true },
  slope_up = { left = 0 },
  slope_down = { right = 0 },
}
local OPTIONS = { left = true, right = true, one_way = true }

---@param key string|integer
---@param shape any
---@return TileRule
local function rule_of(key, shape)
  if type(shape) == "boolean" then
    return { key, shape, false, true, 1, 1 }
  end
  local what = string.format(type(key) == "string" and 'moth.body: tiles["%s"]' or "moth.body: tiles[%d]", key)
  shape = type(shape) == "table" and check.options(shape, OPTIONS, what) or check.choice(shape, NAMED, what)
  local one_way = check.type(shape.one_way or false, "boolean", what .. ".one_way")
  local left = check.within(shape.left or 1, 0, 1, what .. ".left")
  return { key, true, one_way, false, left, check.within(shape.right or 1, 0, 1, what .. ".right") }
end

---@param a TileRule
---@param b TileRule
---@return boolean
local function comes_before(a, b)
  if type(a[1]) ~= type(b[1]) then
    return type(a[1]) == "number"
  end
  return a[1] < b[1]
end

---@param tiles any
---@return TileRule[] # in the order that the host wants
return function(tiles)
  tiles = tiles == true and { ["*"] = true } or check.type(tiles, "table", "moth.body: tiles")
  local rules = {}
  for key, shape in next, tiles do
    local checked = type(key) == "string" and key or check.whole(key, 1, 2 ^ 24, "moth.body: a key of tiles")
    rules[#rules + 1] = rule_of(checked, shape)
  end
  table.sort(rules, comes_before)
  return rules
end
