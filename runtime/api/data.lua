-- Files of the game, JSON and saves.
local check = require "check"
local host = require "host"

local data = {}

---A file of the game, as a string.
---@param path string
---@return string
function data.read(path)
  return check.result(host.read_file(check.type(path, "string", "moth.read: the path")))
end

---JSON to and from Lua values.
---@class moth.json
data.json = {}

---The value that a JSON text holds. `null` becomes `nil`, and an error says `name:line`.
---@param text string
---@param name? string what an error calls the text, such as its file
---@return any
function data.json.decode(text, name)
  check.type(text, "string", "moth.json.decode: the text")
  check.type(name or "", "string", "moth.json.decode: the name")
  return check.result(host.decode_json(text, name or "JSON text"))
end

---JSON text. Keys come out sorted, numbers read back exactly, and an empty table becomes `[]`.
---@param value any
---@return string
function data.json.encode(value)
  return host.encode_json(value)
end

---Values that outlast the run. The game needs an `id` in its game.json.
---@class moth.save
data.save = {}

---Stores booleans, numbers, strings and tables of them. `nil` removes the save.
---@param name string
---@param value any
---@return true? ok, string? reason when the disk fails; the old save or the new one is then there whole
function data.save.write(name, value)
  return host.write_save(check.type(name, "string", "moth.save.write: the name"), value)
end

---The value that was last written under a name.
---@param name string
---@return any value, string? reason where there is no good save, and the value is `nil`
function data.save.read(name)
  return host.read_save(check.type(name, "string", "moth.save.read: the name"))
end

return data
