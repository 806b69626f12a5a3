-- Kinds, and how a table becomes an object of one.
local check = require "check"
local classes = require "classes"
local groups = require "groups"
local images = require "images"
local order = require "order"
local profile = require "profile"
local schema = require "schema"
local typos = require "typos"

local getmetatable, next, rawget, rawset, type = getmetatable, next, rawget, rawset, type
local DEFAULTS, watch = schema.DEFAULTS, groups.watch

local kinds = {}

---@type table<any, Group>
local group_of_kind = setmetatable({}, { __mode = "k" })
kinds.groups = group_of_kind
---For objects that came with a metatable of their own.
---@type table<any, Group>
local group_of_class = setmetatable({}, { __mode = "k" })
---@type table<table, table>
local metatable_of_kind = setmetatable({}, { __mode = "kv" })
---Objects, live or destroyed, whose metatable is not a kind's.
---@type table<table, true>
local has_own_metatable = setmetatable({}, { __mode = "k" })

---Makes a kind: the defaults and methods that its objects share. A plain table among the defaults
---is copied for each object.
---@param base table a kind to inherit from
---@param defaults? moth.Fields
---@return moth.Object
---@overload fun(defaults?: moth.Fields): moth.Object
function kinds.create(base, defaults)
  local base_group = group_of_kind[base]
  if defaults ~= nil and not base_group then
    check.wrong(base, "moth.kind: the base", "a kind")
  end
  local given = defaults or not base_group and base or {}
  local kind = {}
  for key, value in next, check.type(given, "table", "moth.kind: the fields") do
    kind[key] = value
  end
  group_of_kind[kind] = groups.create(kind, base_group)
  profile.note_kind(group_of_kind[kind])
  return setmetatable(kind, { __index = base_group and base or DEFAULTS })
end

---A kind that is given a metatable, say to be called, still inherits.
---@param kind table
---@param metatable? table
---@return table
function kinds.keep_base(kind, metatable)
  local merged = { __index = debug.getmetatable(kind).__index }
  for key, value in next, check.type(metatable or {}, "table", "setmetatable: the metatable") do
    merged[key] = value
  end
  return merged
end

local PLAIN = kinds.create {}

---An object shows each field that it sets for the first time, so the others need no reading.
---@param kind table
---@return table
local function create_metatable(kind)
  local group = group_of_kind[kind]
  typos.check_kind(kind)
  local metatable = { __index = kind, __kind = kind ~= PLAIN, __tostring = kind.__tostring }
  ---@param object table
  ---@param key any
  ---@param value any
  function metatable.__newindex(object, key, value)
    watch(group, key)
    rawset(object, key, value)
  end
  metatable_of_kind[kind] = metatable
  return metatable
end

---@param value any
---@return boolean
local function is_plain(value)
  return type(value) == "table" and getmetatable(value) == nil
end
kinds.is_plain = is_plain

---@param original table
---@param copies? table<table, table>
---@return table
local function deep_copy(original, copies)
  local copy = {}
  if copies then
    copies[original] = copy
  end
  for key, value in order.pairs(original) do
    if is_plain(value) then
      copies = copies or { [original] = copy }
      value = copies[value] or deep_copy(value, copies)
    end
    copy[key] = value
  end
  return copy
end
kinds.deep_copy = deep_copy

---@param object table
---@param kind table
---@param everything boolean not only the plain tables
local function copy_defaults(object, kind, everything)
  local level = kind
  while group_of_kind[level] do
    for key, value in order.pairs(level) do
      if everything and object[key] == nil then
        rawset(object, key, is_plain(value) and deep_copy(value) or value)
      elseif is_plain(value) and rawget(object, key) == nil and rawequal(object[key], value) then
        rawset(object, key, deep_copy(value))
      end
    end
    level = getmetatable(level).__index
  end
end

---Gives an object with a metatable of its own the defaults that a kind's would.
---@param object table
---@param group Group
function kinds.use_own_metatable(object, group)
  for key, value in next, DEFAULTS do
    if key ~= "layer" and object[key] == nil then
      rawset(object, key, value)
    end
  end
  has_own_metatable[object] = true
  groups.watch_everything(group)
end

---@param group? Group
---@param base Group
---@return boolean
local function descends(group, base)
  return group ~= nil and (group == base or descends(group.base, base))
end

---@param methods table
---@param class? any
---@return Group
local function group_for_class(methods, class)
  local group = group_of_class[methods]
  if not group then
    group = groups.create()
    group_of_class[methods] = group
    local base_class, base_methods = classes.base_of(methods, class)
    local base = group_of_kind[base_methods] or base_methods and group_for_class(base_methods, base_class)
    group.base = not descends(base, group) and base or nil
  end
  return group
end

---A class is known by its `__index`, or by an object that was spawned with it.
---@param value any
---@return Group?
function kinds.find_class(value)
  local methods = group_of_class[value] and value or classes.methods_of(value)
  return methods and group_for_class(methods, value)
end

---@param object table
---@return boolean
local function has_kind_metatable(object)
  local metatable = debug.getmetatable(object)
  return metatable ~= nil and metatable_of_kind[rawget(metatable, "__index")] == metatable
end

---Whether a table is an object, or was one.
---@param value table
---@return boolean
function kinds.was_spawned(value)
  return has_own_metatable[value] or has_kind_metatable(value)
end

---Whether the object's `init` is for a class library to call.
---@param object table
---@return boolean
function kinds.is_constructed(object)
  return not has_kind_metatable(object) and classes.is_constructed(object)
end

---@param object table
---@param kind? table
---@return Group
function kinds.adopt(object, kind)
  local metatable = debug.getmetatable(object)
  local class = metatable and rawget(metatable, "__index")
  if metatable and not has_kind_metatable(object) then
    if images.ids[object] then
      check.fail("moth.spawn: the fields are an image; write { image = ... }")
    end
    kind = kind or group_of_kind[class] and class
    class = type(class) == "table" and class or metatable
    local group = group_of_kind[kind] or group_for_class(class, rawget(object, "class"))
    if kind then
      copy_defaults(object, kind, true)
    end
    kinds.use_own_metatable(object, group)
    return group
  end

  kind = kind or class or PLAIN
  local group = group_of_kind[kind]
  copy_defaults(setmetatable(object, metatable_of_kind[kind] or create_metatable(kind)), kind, false)
  for key in next, object do
    watch(group, key)
  end
  return group
end

return kinds
