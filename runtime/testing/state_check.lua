-- `moth.check`. What goes into the hash, and in which order, is part of the format of replays.
local check = require "check"
local classes = require "classes"
local data = require "data"
local handles = require "handles"
local host = require "host"
local identities = require "identities"
local images = require "images"
local order = require "order"
local schema = require "schema"

local self, check_number, type = host.self, host.check_number, type

local state_check = {}

local NUMBER, STRING, BOOLEAN, TABLE, TABLE_END, IMAGE, OTHER, ASSET, HANDLE = 1, 2, 3, 4, 5, 6, 7, 8, 9

---The tables of one value, numbered as they are met. Their contents follow in that order.
---@type table[], table<table, integer>
local tables, numbers = {}, {}

---Moth's values that have no file to go by, numbered as they are first checked.
---@type table<table, integer>
local handle_numbers = setmetatable({}, { __mode = "k" })
local handle_count = 0

---@param value any
local function add_item(value)
  local sort = type(value)
  if sort == "number" then
    check_number(self, NUMBER, value)
  elseif sort == "string" then
    host.check_string(STRING, value)
  elseif sort == "boolean" then
    check_number(self, BOOLEAN, value and 1 or 0)
  elseif images.ids[value] then
    host.check_image(self, IMAGE, images.ids[value])
  elseif sort ~= "table" then
    check_number(self, OTHER, value == nil and 0 or 1)
  elseif identities.names[value] then
    host.check_string(ASSET, identities.names[value])
  elseif handles.name(value) then
    if not handle_numbers[value] then
      handle_count = handle_count + 1
      handle_numbers[value] = handle_count
    end
    check_number(self, HANDLE, handle_numbers[value])
  else
    if not numbers[value] then
      tables[#tables + 1], numbers[value] = value, #tables + 1
    end
    check_number(self, TABLE, numbers[value])
  end
end

---What a proxy takes from a table counts as inherited, but a function cannot be asked for its keys.
---@param value any
---@return string?
local function refused(value)
  local metatable = type(value) == "table" and not handles.name(value) and debug.getmetatable(value)
  local is_opaque = metatable and type(rawget(metatable, "__index")) ~= "table" and classes.is_proxy(value)
  return is_opaque and "a proxy for another table" or nil
end

---Functions are left out, so that a new method changes nothing.
---@param t table
local function add_contents(t)
  for key, value in order.next, t do
    if type(value) ~= "function" then
      add_item(key)
      add_item(value)
    end
  end
  check_number(self, TABLE_END, 0)
  local metatable = debug.getmetatable(t)
  local inherited = metatable and rawget(metatable, "__index")
  if type(inherited) == "table" and not rawequal(inherited, schema.DEFAULTS) then
    add_item(inherited)
  end
end

---Adds values, as they are now, to what a [replay](replays.md#the-check) checks in this tick. A table
---counts with all that it holds and inherits. In a run that is not repeatable it does nothing.
---@param value any
---@param ... any
function state_check.add(value, ...)
  if type(value) == "function" then
    check.wrong(value, "moth.check: the value", "the state itself")
  end
  if not host.repeatable then
    return
  elseif not order.is_in_tick() then
    if host.showing(self) ~= schema.STAGE.none then
      check.warn((host.where() or "?") .. ": moth.check does nothing in a draw callback")
    end
    return
  end
  add_item(value)
  for i = 1, select("#", ...) do
    add_item((select(i, ...)))
  end
  local at = 1
  while tables[at] and not refused(tables[at]) do
    add_contents(tables[at])
    at = at + 1
  end
  local proxy = tables[at]
  for i = #tables, 1, -1 do
    numbers[tables[i]], tables[i] = nil, nil
  end
  if proxy then
    data.explain_refusal(select("#", ...) == 0 and value or { value, ... }, refused, "moth.check", "a check")
  end
end

return state_check
