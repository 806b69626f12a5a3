-- Walks all that a game can reach, and puts one value in the place of another wherever it is held.
local animations = require "animations"
local body = require "body"
local fonts = require "fonts"
local images = require "images"
local layers = require "map_layers"
local world = require "world"

local next, rawset, type = next, rawset, type
local getinfo, getmetatable, getupvalue = debug.getinfo, debug.getmetatable, debug.getupvalue

local heap = {}

---Moth's values that the tables of `is_opaque` do not list.
---@type table<any, true>
local opaque = setmetatable({}, { __mode = "k" })
heap.opaque = opaque

---Whether a table is one of Moth's values, such as an image, whose inside is not the game's.
---@param value table
---@return any
function heap.is_opaque(value)
  return opaque[value]
    or images.ids[value]
    or fonts.handles[value]
    or animations.tracks[value]
    or layers.records[value]
    or body.defs[value]
end
local is_opaque = heap.is_opaque

---@param action function
---@return boolean
function heap.is_script(action)
  return not string.find(getinfo(action, "S").source, "^=%[")
end

---@param original table
---@return table
function heap.shallow_copy(original)
  local copy = {}
  for key, value in next, original do
    copy[key] = value
  end
  return copy
end

---@param t table
---@return any[]
function heap.values(t)
  local list = {}
  for _, value in next, t do
    list[#list + 1] = value
  end
  return list
end

---@class Walk
---@field seen table<any, integer> as whose
---@field waiting any[][] by whose
---@field swaps table<any, any>

-- Moth's own tables remember what the host was last told, so only functions are swapped in them.
local MOTHS, GAMES = 1, 2
local REFERENCES = { table = true, ["function"] = true, thread = true }

---@param walk Walk
---@param value any
---@param whose integer
---@return any # what is to stand in its place
local function reach(walk, value, whose)
  local kind = type(value)
  if not REFERENCES[kind] then
    return value
  elseif whose == GAMES or kind == "function" then
    value = walk.swaps[value] or value
  end
  if (walk.seen[value] or 0) < whose then
    local mark = kind == "table" and whose or GAMES
    if kind == "function" then
      whose = heap.is_script(value) and GAMES or MOTHS
    elseif kind == "thread" then
      whose = GAMES
    elseif whose == GAMES and is_opaque(value) then
      whose = MOTHS
    end
    local waiting = walk.waiting[whose]
    walk.seen[value], waiting[#waiting + 1] = mark, value
  end
  return value
end

---@param walk Walk
---@param t table
---@param whose integer
local function visit_table(walk, t, whose)
  local moved
  for key, value in next, t do
    local new_key, new_value = reach(walk, key, whose), reach(walk, value, whose)
    if REFERENCES[type(value)] and not rawequal(new_value, value) then
      rawset(t, key, new_value)
    end
    if not rawequal(new_key, key) then
      moved = moved or {}
      moved[key] = new_key
    end
  end
  if moved then
    for key, new_key in next, moved do
      if rawget(t, new_key) == nil then
        rawset(t, new_key, rawget(t, key))
      end
      rawset(t, key, nil)
    end
  end
  local metatable = getmetatable(t)
  if metatable and not rawequal(reach(walk, metatable, whose), metatable) then
    debug.setmetatable(t, walk.swaps[metatable])
  end
end

---@param walk Walk
---@param action function
---@param whose integer
local function visit_function(walk, action, whose)
  for i = 1, getinfo(action, "u").nups do
    local _, value = getupvalue(action, i)
    reach(walk, value, whose)
    if whose == GAMES and walk.swaps[value] then
      debug.setupvalue(action, i, walk.swaps[value])
    end
  end
end

---@param walk Walk
---@param thread thread
local function visit_thread(walk, thread)
  local level = 0
  local frame = coroutine.status(thread) == "suspended" and getinfo(thread, level, "f")
  while frame do
    local whose = heap.is_script(frame.func) and GAMES or MOTHS
    reach(walk, frame.func, whose)
    if whose == GAMES then
      visit_function(walk, frame.func, whose) -- it runs on, even if it has been replaced
    end
    for i = 1, math.huge do
      local name, value = debug.getlocal(thread, level, i)
      if not name then
        break
      end
      reach(walk, value, whose)
      if whose == GAMES and walk.swaps[value] and string.sub(name, 1, 1) ~= "(" then
        debug.setlocal(thread, level, i, walk.swaps[value])
      end
    end
    level = level + 1
    frame = getinfo(thread, level, "f")
  end
end

local VISITS = { table = visit_table, ["function"] = visit_function, thread = visit_thread }

---@param roots table
---@param swaps table<any, any>
function heap.replace(roots, swaps)
  if next(swaps) == nil then
    return
  end
  local games, moths = {}, {}
  local walk = { seen = {}, waiting = { moths, games }, swaps = swaps }
  walk.seen[swaps] = GAMES
  reach(walk, roots, GAMES)
  reach(walk, heap.shallow_copy(world.objects), GAMES)
  reach(walk, debug.getregistry(), MOTHS)
  while games[1] or moths[1] do
    local whose = games[1] and GAMES or MOTHS
    local value = table.remove(walk.waiting[whose])
    VISITS[type(value)](walk, value, whose)
  end
  local jit = rawget(_G, "jit")
  if jit then
    jit.flush() -- compiled code holds the variables that it took for constants
  end
end

return heap
