-- `moth.window`.
local check = require "check"
local host = require "host"
local schema = require "schema"

---The window's settings, to read and to set. They work when there is no window too.
---@class moth.window
---@field fullscreen boolean the player can switch it too, with F11 or Alt+Enter (default: `false`)
---@field vsync boolean frames wait for the display (default: `true`)
---@field cursor boolean whether the mouse pointer shows (default: `true`)
---@field title string at the top of the window (default: that of game.json)
---@field clipboard string the text on the system's clipboard

local values = { fullscreen = false, vsync = true, cursor = true, title = host.title, clipboard = "" }

---@param name any
---@return any
local function known(name)
  if values[name] == nil then
    check.unknown(name, values, "moth.window has no field")
  end
  return values[name]
end

local metatable = { __moth = "moth.window" }

---@param name any
function metatable.__index(_, name)
  if name == "clipboard" and host.showing(host.self) == schema.STAGE.none then
    values.clipboard = host.clipboard() or values.clipboard
  end
  return known(name)
end

---@param name any
---@param value any
function metatable.__newindex(_, name, value)
  check.type(value, type(known(name)), "moth.window." .. name)
  if value ~= values[name] or name == "clipboard" then
    values[name] = value
    host.set_window(name, value)
  end
end

---@type moth.window
return setmetatable({}, metatable)
