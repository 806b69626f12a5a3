-- Records what a top level reads from Moth, and replays it when the file runs again. So nothing that
-- play has changed since looks like an edit. A call with other arguments is answered afresh.
local canvases = require "canvases"
local collision = require "collision"
local hooks = require "hooks"
local images = require "images"
local kinds = require "kinds"
local layers = require "map_layers"
local merge = require "merge"
local playback = require "playback"
local voices = require "voices"

local reads = {}

local MAX_READS = 200000
-- These never give the same twice, so one more call than before gets a new answer, not the last again.
local IS_CHANGING = { clock = true, tostring = true }

---Tells one call from another. The camera and objects go by their positions too.
---@param run Run
---@param key string
---@param ... any
---@return string
local function key_of(run, key, ...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if type(value) == "table" then
      local x, y, zoom, angle = rawget(value, "x"), rawget(value, "y"), rawget(value, "zoom"), rawget(value, "rotation")
      value = string.format("%p %s %s %s %s", not hooks.is_own(run, value) and value, x, y, zoom, angle)
    end
    key = key .. " " .. tostring(value)
  end
  return key
end

---Puts this run's objects in the place of those that the last one spawned from the same lines.
---@param run Run
---@param answer table
---@return table? answer unless one is missing
local function renew(run, answer)
  for _, holder in ipairs { answer, kinds.is_plain(answer[1]) and answer[1] or nil } do
    for key, value in next, holder do
      local effect = run.last.spawned[value]
      if effect then
        holder[key] = (run.spawns_by_line[effect.line] or {})[effect.ordinal]
        if not holder[key] then
          return nil
        end
      end
    end
  end
  return answer
end

---@param run Run
---@param key string
---@param ... any the answer as things are now
---@return any ... the one that the last run got
local function recall(run, key, ...)
  run.reads = run.reads + 1
  if run.reads > MAX_READS then
    if run.last and run.reads == MAX_READS + 1 then
      merge.report("%s: its top level reads too much to record, so it may take play's changes for edits", run.path)
    end
    return ...
  end
  local answers, earlier = run.answers[key] or {}, run.last and run.last.answers[key] or {}
  local answer = earlier[#answers + 1] or not IS_CHANGING[key] and earlier[#earlier]
  answer = answer and renew(run, kinds.deep_copy(answer)) or kinds.deep_copy { n = select("#", ...), ... }
  run.answers[key], answers[#answers + 1] = answers, answer
  if type(answer[1]) == "table" then
    run.touch { answer[1].object, not kinds.is_plain(answer[1]) and answer[1] }
  end
  return table.unpack(kinds.deep_copy(answer), 1, answer.n)
end

---@type Interceptor
local function read(run, name, call, ...)
  if hooks.is_own(run, (...)) then
    return call(...)
  end
  return recall(run, key_of(run, name, ...), call(...))
end

---For a call that moves its subject, by as much as the rest of the world allows.
---@type Interceptor
local function move(run, name, call, subject, ...)
  local key = key_of(run, name, subject, ...)
  local result = call(subject, ...)
  result, subject.x, subject.y = recall(run, key, result, subject.x, subject.y)
  if run.last and run.spawned[subject] then
    collision.teleport(subject) -- for later queries
  end
  return result
end

---For a list of objects: the run's own are found afresh, after the older ones that it first found.
---@type Interceptor
local function list(run, name, call, ...)
  local now, older, own = call(...), {}, {}
  for _, object in ipairs(now) do
    if run.spawned[object] then
      own[#own + 1] = object
    elseif run.module and not (run.last and run.last.spawned[object]) then
      older[#older + 1] = object
    end
  end
  older = recall(run, key_of(run, name, ...), older)
  run.touch(table.move(older, 1, #older, 1, {}))
  if not run.last then
    return now
  end
  table.move(own, 1, #own, #older + 1, older)
  return name == "objects" and older or table.move(older, 1, math.max(#older, #now), 1, now)
end

---For a field that the host holds. A run reads back what it assigns, even where that is deferred.
---@type Interceptor
local function field(run, name, call, subject, key, value)
  local now = call(subject, key, value)
  if type(now) == "function" or hooks.is_own(run, subject) then
    return now
  end
  local place = string.format("%p %s", layers.records[subject] or subject, key)
  if name == "__newindex" then
    run.assigned[place] = value
    return nil
  elseif run.last and run.assigned[place] ~= nil then
    now = run.assigned[place]
  end
  return recall(run, key_of(run, place, run.assigned[place]), now)
end

---@param globals table
function reads.install(globals)
  local moth, FIELDS = globals.moth, "__index __newindex"
  local Camera = getmetatable(moth.camera).__index
  hooks.intercept({
    [moth] = "alive bounds pick stats time to_local to_world",
    [moth.input] = "any_pressed axis consume down mouse pressed released repeated text wheel",
    [moth.particles] = "count",
    [moth.query] = "ray",
    [moth.save] = "read",
    [Camera] = "to_screen to_world",
    [layers.Layer] = "get value",
    [playback.Playback] = "ended frame speed",
    [globals] = "collectgarbage",
    [globals.coroutine] = "status",
    [globals.os] = "clock date time",
  }, read)
  hooks.intercept({ [moth] = "move", [Camera] = "follow zoom_at" }, move)
  hooks.intercept({ [moth] = "objects", [moth.query] = "body box circle point" }, list)
  hooks.intercept({
    [getmetatable(moth.window)] = FIELDS,
    [voices.BUS_METATABLE] = FIELDS,
    [voices.METATABLE] = FIELDS,
    [layers.METATABLE] = FIELDS,
  }, field)
  hooks.intercept({ [images.Image] = "pixel" }, function(run, name, call, ...)
    run.reads_pixels = true
    if canvases.records[...] then
      return read(run, name, call, ...)
    end
    return call(...)
  end)
  hooks.intercept({ [globals] = "tostring" }, function(run, name, call, ...)
    local text = call(...)
    local is_address = hooks.is_own(run, (...)) and string.find(text, "^%a+: 0x%x+$")
    return is_address and recall(run, name, text) or text
  end)
end

return reads
