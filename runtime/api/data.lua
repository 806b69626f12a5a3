-- Files of the game, JSON and saves.
local check = require "check"
local classes = require "classes"
local handles = require "handles"
local host = require "host"
local order = require "order"

local data = {}

---What a value is, if it is more than its own keys and values, and so cannot be written.
---@param value any
---@return string?
local function refused(value)
  local kind = type(value)
  if kind ~= "table" then
    return kind ~= "boolean" and kind ~= "number" and kind ~= "string" and "a " .. kind or nil
  end
  return handles.name(value) or classes.is_proxy(value) and "a proxy for another table" or nil
end

---@alias Step { holder: table, key: any }

---@param steps table<table, Step|false>
---@param step Step|false
---@return string
local function path_to(steps, step)
  local parts = {}
  while step do
    local key = step.key
    local name = type(key) == "string" and string.match(key, "^[%a_][%w_]*$")
    local index = type(key) == "string" and string.format("%q", key) or check.describe(key)
    table.insert(parts, 1, name and "." .. name or "[" .. index .. "]")
    if #parts > 20 then
      parts[2] = "..."
      table.remove(parts, 3)
    end
    step = steps[step.holder]
  end
  return "value" .. table.concat(parts)
end

---Raises the error for a value that has been refused, with the shortest path to the cause.
---@param value any
---@param refuses fun(value: any): string?
---@param owner string
---@param format string
---@return any never
function data.explain_refusal(value, refuses, owner, format)
  ---@type table[], table<table, Step|false>
  local queue, steps = { value }, { [value] = false }
  ---@param found any
  ---@param step Step|false
  ---@param role string
  local function visit(found, step, role)
    if refuses(found) then
      check.fail("%s: %s%s is %s, which %s cannot hold", owner, role, path_to(steps, step), refuses(found), format)
    elseif type(found) == "table" and steps[found] == nil then
      queue[#queue + 1], steps[found] = found, step
    end
  end
  visit(value, false, "")
  for _, holder in ipairs(queue) do
    for key, inner in order.next, holder do
      visit(key, steps[holder], "a key of ")
      visit(inner, { holder = holder, key = key }, "")
    end
  end
  return check.fail("%s: the value inherits from a proxy, or changed while it was read", owner)
end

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

---JSON text. Keys come out sorted, numbers read back exactly, an empty table becomes `[]`, and a gap in a list `null`.
---@param value any
---@return string
function data.json.encode(value)
  return host.encode_json(value, refused) or data.explain_refusal(value, refused, "moth.json.encode", "JSON")
end

---Values that outlast the run. The game needs an `id` in its game.json.
---@class moth.save
data.save = {}

---Stores booleans, numbers, strings and tables of them. `nil` removes the save.
---@param name string
---@param value any
---@return true? ok, string? reason if the disk fails or the quota is full; the old or the new save is then whole
function data.save.write(name, value)
  local ok, reason = host.write_save(check.type(name, "string", "moth.save.write: the name"), value, refused)
  if ok == false then
    data.explain_refusal(value, refused, "moth.save.write", "a save")
  elseif ok then
    return true
  end
  return nil, reason
end

---The value that was last written under a name.
---@param name string
---@return any value, string? reason where there is no good save, and the value is `nil`
function data.save.read(name)
  return host.read_save(check.type(name, "string", "moth.save.read: the name"))
end

return data
