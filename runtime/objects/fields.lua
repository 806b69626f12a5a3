-- Reads the fields that every object has from a table, checks them and hands them to the host.
local check = require "check"
local host = require "host"
local images = require "images"
local schema = require "schema"
local world = require "world"

local floor, getmetatable, rawget, type = math.floor, debug.getmetatable, rawget, type
local self, place, turn, paint = host.self, host.place, host.turn, host.paint
local shape, arrange = host.shape, host.arrange
local ids, objects, slots = images.ids, world.objects, world.slots

local fields = {}

local UNSET = 0 / 0

---@param source? table an object, or the fields of a `moth.gfx` call
---@param name string
---@return string
function fields.label(source, name)
  local slot = slots[source]
  if not slot then
    return source and "the field " .. name or name
  end
  local site, group = world.sites[slot], world.groups[slot]
  if site == nil and group then
    site = group.site
  end
  return "the field " .. name .. " of " .. (site and "the object spawned at " .. site or "an object")
end

---@param source table
---@param name string
---@param expected string
local function reject(source, name, expected)
  check.wrong(source[name], fields.label(source, name), expected)
end
fields.reject = reject

---Values that stand for the source's own, by name, with `false` for nil. A loop over many objects
---then looks each up once.
---@alias Shared table<string, any>

---@param source table
---@param name string
---@param shared? Shared
---@return any
local function get(source, name, shared)
  local value = shared and shared[name]
  if value == nil then
    return source[name]
  end
  return value
end

---@param source table
---@param name string
---@param default? number taken for nil and false
---@param shared? Shared
---@return number
local function number(source, name, default, shared)
  local value = get(source, name, shared)
  if type(value) ~= "number" or value - value ~= 0 then
    if value or not default then
      reject(source, name, "a finite number")
    end
    return default --[[@as number]]
  end
  return value
end
fields.number = number

---@param source table
---@param name string
---@param default boolean
---@param shared? Shared
---@return boolean
local function boolean(source, name, default, shared)
  local value = get(source, name, shared)
  if value == nil then
    return default
  elseif type(value) ~= "boolean" then
    reject(source, name, "true or false")
  end
  return value
end

local COLOR = "0xRRGGBB, or {r, g, b} from 0 to 1"

---A tween may overshoot, but 255 is a mistake.
---@param source? table
---@param name string
---@param value any
---@return number
local function channel(source, name, value)
  if type(value) ~= "number" or not (value >= -2 and value <= 2) then
    local message = source and "%s holds %s, expected " .. COLOR or "%s has %s, expected a number from 0 to 1"
    check.fail(message, fields.label(source, name), check.describe(value))
  end
  return value < 0 and 0 or value > 1 and 1 or value
end

---With no source it reads `default`, which an error calls `name`.
---@param source? table
---@param name string
---@param default? any white, if not given
---@param shared? Shared
---@return number rgb, number alpha
local function color(source, name, default, shared)
  local value = source and get(source, name, shared) or default or 0xffffff
  if type(value) == "table" then
    return floor(channel(source, name, value[1]) * 255 + 0.5) * 0x10000
      + floor(channel(source, name, value[2]) * 255 + 0.5) * 0x100
      + floor(channel(source, name, value[3]) * 255 + 0.5),
      channel(source, name, value[4] or 1)
  elseif type(value) ~= "number" or not (value >= 0 and value <= 0xffffff) then
    check.wrong(value, fields.label(source, name), COLOR)
  end
  return value, 1
end
fields.color, fields.channel = color, channel

---@param source table
---@param name string
---@param default string
---@param shared? Shared
---@param enum table<string, integer>
---@return integer
local function choice(source, name, default, shared, enum)
  return enum[get(source, name, shared) or default] or reject(source, name, check.choices(enum))
end
fields.choice = choice

-- Each gives the members of a struct of the schema, with no loop for LuaJIT to trip over.
local readers = schema.readers(number, boolean, color, choice)
local read_shape, read_effects = readers.shape, readers.effects

---@param object table
---@param slot integer
function fields.place(object, slot)
  place(self, slot, number(object, "x"), number(object, "y"))
end

---@param source table
---@param slot integer
---@param shared? Shared
function fields.turn(source, slot, shared)
  local scale = number(source, "scale", 1, shared)
  local scale_x, scale_y = number(source, "scale_x", 1, shared), number(source, "scale_y", 1, shared)
  turn(self, slot, number(source, "rotation", 0, shared), scale * scale_x, scale * scale_y)
end

---@param source table
---@param slot integer
---@param shared? Shared
function fields.paint(source, slot, shared)
  local rgb, opacity = color(source, "color", 0xffffff, shared)
  paint(self, slot, rgb, number(source, "alpha", 1, shared) * opacity, read_effects(source, shared))
end

---@param source table
---@param slot integer
---@param image integer
---@param shared? Shared
function fields.shape_with(source, slot, image, shared)
  shape(self, slot, image, read_shape(source, shared))
end

---@param object table
---@return integer
local function load_image(object)
  if type(object.image) ~= "string" then
    reject(object, "image", "a path or an image")
  end
  local id, reason = images.id_of_path(object.image)
  return id or check.result(nil, fields.label(object, "image") .. ": " .. reason)
end

---@param object table
---@param slot integer
---@param shared? Shared
function fields.shape(object, slot, shared)
  local image = get(object, "image", shared)
  fields.shape_with(object, slot, image and (ids[image] or load_image(object)) or 0, shared)
end

---Whether `layer` comes from the object or its kind, and not from the defaults. LuaJIT compiles a
---caller's loop far better with no loop inside.
---@param source any
---@return boolean
local function has_layer(source)
  if type(source) ~= "table" or rawget(source, "layer") ~= nil then
    return not rawequal(source, schema.DEFAULTS)
  end
  local metatable = getmetatable(source)
  return has_layer(metatable and metatable.__index)
end

---@param object table
---@return integer
local function parent_slot(object)
  local slot = slots[object.parent] or reject(object, "parent", "a live object")
  if not objects[slot] then
    world.orphans[#world.orphans + 1] = object
  end
  return slot
end

local FLAG = schema.OBJECT
local HIDDEN, UNINTERPOLATED, STATIC = FLAG.hidden, FLAG.uninterpolated, FLAG.static
local DRAWS, PAUSED = FLAG.draws, FLAG.paused

---@param object table
---@param slot integer
---@param shared? Shared
function fields.arrange(object, slot, shared)
  local parent = get(object, "parent", shared) and parent_slot(object) or 0
  local layer = number(object, "layer", UNSET, shared)
  if parent ~= 0 and layer == 0 and not has_layer(object) then
    layer = UNSET
  end
  local static, draw = boolean(object, "static", false, shared), get(object, "draw", shared)
  if draw and not check.is_callable(draw) then
    reject(object, "draw", "a function")
  end
  local flags = (boolean(object, "visible", true, shared) and 0 or HIDDEN)
    + (boolean(object, "interpolate", true, shared) and 0 or UNINTERPOLATED)
    + (static and STATIC or 0)
    + (draw and DRAWS or 0)
    + (boolean(object, "paused", false, shared) and PAUSED or 0)
  arrange(self, slot, parent, layer, number(object, "order", 0, shared), flags)
  if static then
    world.readable[slot] = false
    world.groups[slot].has_gaps = true
  end
end

return fields
