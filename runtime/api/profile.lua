-- Times callbacks, kinds and loads for `--profile`. Without it, each function here gives back what
-- it was given, so nothing stands between the caller and the work.
local check = require "check"
local host = require "host"
local schema = require "schema"
local world = require "world"

local self, span = host.self, host.profile_span
---@type any
local now = host.profiling and host.profile_now
local GAME, DRAW_SUMS = schema.LANE.game, schema.LANE.draw_sums

local profile = {}

---@param category string
---@param name string
---@param start number
---@param ... any
---@return any ...
local function finish(category, name, start, ...)
  span(GAME, category, name, start, now(self))
  return ...
end

---@generic F: function
---@param category string
---@param name string|fun(first: any): string may depend on the first argument of a call
---@param action F
---@return F
function profile.timed(category, name, action)
  return now and function(...)
    return finish(category, type(name) == "string" and name or name(...), now(self), action(...))
  end or action
end

---Calls `callback`, which is the game's `moth[name]`.
---@param name string
---@param callback function
---@param ... any
function profile.call(name, callback, ...)
  local start = now and now(self)
  callback(...)
  if start then
    finish("callback", "moth." .. name, start)
  end
end

for loader, verb in pairs {
  read_file = "file ",
  load_image = "image ",
  read_sheet = "sheet ",
  load_map = "map ",
  load_sound = "sound ",
  create_font = "font ",
} do
  ---@param source? string|string[]
  ---@return string
  local function name(source)
    local path = type(source) == "table" and source[1] or source
    return verb .. (type(path) == "string" and path ~= "" and path or "without a file")
  end
  host[loader] = profile.timed("load", name, host[loader])
end

---@type table<Group, string>
local names = setmetatable({}, { __mode = "k" })
---@type table<string, string>
local name_of_place = {}

---Such as "Hero (hero.lua:3)", where that line assigns to `Hero`.
---@param place string
---@return string
local function name_place(place)
  local path, number = string.match(place, "^(.*):(%d+)$")
  local line = path and check.source_line(path, tonumber(number) or 0) or ""
  local variable = string.match(line, "([%w_.]+)%s*=%s*[%w_.]*kind%s*[({]")
    or string.match(line, "^%s*local%s+([%w_]+)%s*=")
  return variable and variable .. " (" .. place .. ")" or place
end

---Called while the game makes a kind.
---@param group Group
function profile.note_kind(group)
  local place = now and host.where()
  if place then
    name_of_place[place] = name_of_place[place] or name_place(place)
    names[group] = name_of_place[place]
  end
end

---@param group Group
---@return string
local function name_of(group)
  names[group] = names[group] or string.format("objects with no kind (%s)", group.site or "?")
  return names[group]
end

---@param loops Loops
---@return Loops
function profile.loops(loops)
  if not now then
    return loops
  end
  local timed = {}
  for step, loop in pairs(loops) do
    ---@param group Group
    ---@param ... any
    timed[step] = function(group, ...)
      local start, count = now(self), group.count
      loop(group, ...)
      local stop = now(self)
      span(GAME, step, step .. " " .. name_of(group), start, stop, count)
    end
  end
  return timed
end

-- Objects of all kinds draw in among each other, and a span for each would swamp the trace.
---@type string[], table<string, number>, table<string, integer>
local drawn, drawn_ns, drawn_count = {}, {}, {}

---@param draw_object fun(slot: integer)
---@return fun(slot: integer)
function profile.summed(draw_object)
  return now and function(slot)
    local group = world.groups[slot]
    if not group then
      return
    end
    local name, start = name_of(group), now(self)
    draw_object(slot)
    local ns = now(self) - start
    if not drawn_ns[name] then
      drawn[#drawn + 1], drawn_ns[name], drawn_count[name] = name, 0, 0
    end
    drawn_ns[name], drawn_count[name] = drawn_ns[name] + ns, drawn_count[name] + 1
  end or draw_object
end

---Lays the sums of each call of `draw` end to end.
---@generic F: function
---@param draw F
---@return F
function profile.with_sums(draw)
  return now and function(...)
    local start = now(self)
    draw(...)
    for i = 1, #drawn do
      local name = drawn[i]
      span(DRAW_SUMS, "draw", "draw " .. name, start, start + drawn_ns[name], drawn_count[name])
      start = start + drawn_ns[name] + 2 -- so that a reader's rounding cannot make them overlap
      drawn[i], drawn_ns[name] = nil, nil
    end
  end or draw
end

return profile
