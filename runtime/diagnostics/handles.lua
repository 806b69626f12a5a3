-- Tells Moth's own values, such as images and voices, from a game's tables. What such a value is lies
-- outside its table, so its metatable names it in the field `__moth`.
local handles = {}

---@param value any
---@return string? # such as "an image"
function handles.name(value)
  local metatable = type(value) == "table" and debug.getmetatable(value)
  return metatable and rawget(metatable, "__moth") or nil
end

return handles
