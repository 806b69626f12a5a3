-- Names in any of Unicode's equivalent spellings: "é" is one character as most keyboards type it, and
-- two as some tools save it.
local host = require "host"

local type, rawget, find = type, rawget, string.find

local normal_form = {}

---The normal spelling of a string. Any other value is returned as it is.
---@generic T
---@param name T
---@return T
function normal_form.of(name)
  return type(name) == "string" and find(name, "[\128-\255]") and host.normalize(name) or name
end

---Makes a table answer to every spelling of its keys. Keys that are added later must be normal.
---@generic T: table
---@param named T
---@return T
function normal_form.index(named)
  local key_of_normal = {}
  for key in next, named do
    local normal = normal_form.of(key)
    if normal ~= key and not (key_of_normal[normal] and key_of_normal[normal] < key) then
      key_of_normal[normal] = key
    end
  end
  return setmetatable(named, {
    __index = function(_, name)
      local normal = normal_form.of(name)
      return rawget(named, key_of_normal[normal] or normal)
    end,
  })
end

return normal_form
