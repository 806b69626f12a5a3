-- Moth's own values, such as images and voices. What such a value is lies outside its table, so its
-- metatable names it in the field `__moth`.
local check = require "check"

local getmetatable, rawget, setmetatable = debug.getmetatable, rawget, setmetatable

local handles = {}

---@param value any
---@return string? # such as "an image"
function handles.name(value)
  local metatable = type(value) == "table" and getmetatable(value)
  return metatable and rawget(metatable, "__moth") or nil
end

---The read-only fields of a value from `handles.create`, which Moth may change.
---@param value table
---@return table
function handles.fields(value)
  return getmetatable(value).__index
end

---@param value table
---@param key any
---@param new any
local function assign(value, key, new)
  local fields = handles.fields(value)
  if rawget(fields, key) ~= nil then
    check.fail("the field %s of %s is read-only", key, handles.name(value))
  end
  local set = getmetatable(fields).__newindex or rawset
  set(value, key, new)
end

---Makes a value whose own table holds only what the game puts there, since Lua lets a metatable
---refuse only absent keys.
---@param fields table the read-only ones
---@param class table a metatable, for every other key
---@return any
function handles.create(fields, class)
  return setmetatable({}, {
    __index = setmetatable(fields, class),
    __newindex = assign,
    __metatable = class.__metatable,
    __moth = class.__moth,
  })
end

return handles
