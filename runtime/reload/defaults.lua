-- An object reads most defaults from its kind, but holds its own copy of each plain table, and of
-- everything if it has a metatable of its own. This brings those copies up to date after a reload.
local kinds = require "kinds"
local objects = require "objects"
local world = require "world"

local is_plain = kinds.is_plain

local defaults = {}

---@param value any
---@return any
local function copy(value)
  return is_plain(value) and kinds.deep_copy(value) or value
end

---@param kind table
---@return table # a copy of its defaults, with those that it inherits
local function flatten(kind)
  local all = {}
  while kinds.groups[kind] do
    for key, value in next, kind do
      if all[key] == nil then
        all[key] = copy(value)
      end
    end
    kind = debug.getmetatable(kind).__index
  end
  return all
end

---@return table<table, table> # for `defaults.follow`
function defaults.remember()
  local before = {}
  for kind in next, kinds.groups do
    before[kind] = flatten(kind)
  end
  return before
end

---@alias Edit { old: any, new: any, inside: table<any, Edit>? }

---@param old table
---@param new table
---@param seen table<table, true>
---@return table<any, Edit>? # nil when they are equal
local function edits_between(old, new, seen)
  local edits = {}
  seen[old] = true
  for _, side in ipairs { old, new } do
    for key in next, side do
      local a, b = old[key], new[key]
      if is_plain(a) and is_plain(b) then
        local inside = not seen[a] and edits_between(a, b, seen)
        edits[key] = inside and { old = a, new = b, inside = inside } or edits[key]
      elseif not rawequal(a, b) then
        edits[key] = { old = a, new = b }
      end
    end
  end
  return next(edits) ~= nil and edits or nil
end

---@param own table
---@param edits table<any, Edit>
---@param inherits boolean a missing key is looked up in the kind
local function apply(own, edits, inherits)
  for key, edit in next, edits do
    local value = rawget(own, key)
    if edit.inside then
      if is_plain(value) then
        apply(value, edit.inside, false)
      end
    elseif inherits and is_plain(edit.old) and is_plain(value) and not edits_between(edit.old, value, {}) then
      objects.rawset(own, key, nil)
    elseif inherits and value == nil and is_plain(edit.new) or not inherits and rawequal(value, edit.old) then
      objects.rawset(own, key, copy(edit.new))
    end
  end
end

---Edits each copy that the game has not changed.
---@param before table<table, table>
function defaults.follow(before)
  local edited = {}
  for kind, old in next, before do
    local edits = kinds.groups[kind] and edits_between(old, flatten(kind), {})
    if edits then
      edited[kinds.groups[kind]] = { kind = kind, edits = edits }
    end
  end
  for slot, object in ipairs(world.objects) do
    local change = object and edited[world.groups[slot]]
    if object and change then
      local metatable = debug.getmetatable(object)
      apply(object, change.edits, metatable ~= nil and rawequal(metatable.__index, change.kind))
    end
  end
end

return defaults
