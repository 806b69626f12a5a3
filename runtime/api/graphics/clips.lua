-- Clip rectangles: the `clip` field of objects, and clipping inside draw callbacks.
local check = require "check"
local fields = require "fields"
local host = require "host"
local schema = require "schema"
local world = require "world"

local self, type, COMPONENT = host.self, type, schema.COMPONENT.clip

local clips = {}

---@type table<integer, true>
local clipped = world.attachment()

---@param object table
---@param name string
---@param index integer
---@param default? number
---@return number
local function side(object, name, index, default)
  local value = object.clip[name] or object.clip[index] or default
  if type(value) ~= "number" or value - value ~= 0 then
    check.wrong(value, "the " .. name .. " in " .. fields.label(object, "clip"), "a finite number")
  end
  return value --[[@as number]]
end

---@param object table
---@param slot integer
function clips.read(object, slot)
  local clip = object.clip
  if clip then
    if type(clip) ~= "table" then
      fields.reject(object, "clip", "{x, y, width, height}")
    end
    local x, y = side(object, "x", 1, 0), side(object, "y", 2, 0)
    host.clip_object(self, slot, x, y, side(object, "width", 3), side(object, "height", 4))
    clipped[slot] = true
  elseif clipped[slot] then
    host.clear_component(self, slot, COMPONENT)
    clipped[slot] = nil
  end
end

---Calls `draw(...)`, and shows only what it draws inside the rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param draw function
---@param ... any
function clips.draw(x, y, width, height, draw, ...)
  check.number(x, "moth.gfx.clip: x")
  check.number(y, "moth.gfx.clip: y")
  check.number(width, "moth.gfx.clip: width")
  check.number(height, "moth.gfx.clip: height")
  check.callback(draw, "moth.gfx.clip: ", "draw")
  if host.drawing(self) == schema.STAGE.none then
    check.fail("moth.gfx.clip works only inside a draw callback")
  end
  host.draw_clipped(x, y, width, height, draw, ...)
end

return clips
