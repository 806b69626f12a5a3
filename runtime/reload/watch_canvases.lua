-- A canvas that play has painted with a few calls, such as a palette swap in `moth.load`, is painted
-- again when an image changes. That is safe only if those calls still give just what it holds.
local canvases = require "canvases"
local effects = require "watch_effects"
local heap = require "watch_heap"
local host = require "host"
local images = require "images"
local snapshots = require "watch_snapshots"

local painted = {}

local MOST_CALLS = 16
local Canvas = heap.shallow_copy(canvases.Canvas)

---Kept in a canvas's own metatable: in a weak table, a callback that leads back to it would never go.
---@param canvas any
---@param method string
---@param ... any
local function note(canvas, method, ...)
  if effects.run or not canvases.records[canvas] then
    return
  elseif not getmetatable(canvas).calls then
    setmetatable(canvas, heap.shallow_copy(getmetatable(canvas)))
    getmetatable(canvas).calls = {}
  end
  local calls = getmetatable(canvas).calls
  if #calls <= MOST_CALLS then
    calls[#calls + 1] = { method = method, n = select("#", ...), ... }
  end
end

---@param moth table
function painted.install(moth)
  for method in string.gmatch("clear draw write", "%S+") do
    local call = canvases.Canvas[method]
    canvases.Canvas[method] = function(canvas, ...)
      call(canvas, ...)
      note(canvas, method, ...)
    end
  end
  local create = moth.pixels
  function moth.pixels(width, height, data, options)
    local canvas = create(width, height, data, options)
    note(type(data) == "function" and canvas, "write", data)
    return canvas
  end
end

---@param target moth.Canvas
---@param calls table[]
---@return string|false digest
local function paint(target, calls)
  Canvas.clear(target)
  for _, call in ipairs(calls) do
    if not pcall(Canvas[call.method], target, table.unpack(call, 1, call.n)) then
      return false
    end
  end
  return host.digest_image(images.ids[target])
end

---Call it before images change, to find the canvases that can follow them, and after, to paint those.
---@param globals table
---@param is_after boolean
function painted.update(globals, is_after)
  local list, roots = {}, { globals }
  for canvas in next, canvases.records do
    local calls = getmetatable(canvas).calls
    if calls and #calls <= MOST_CALLS then
      list[#list + 1], roots[#roots + 1] = canvas, calls
    end
  end
  table.sort(list, snapshots.is_older)
  local state, random = { before = {}, mark = math.huge }, host.swap_random()
  snapshots.extend(state --[[@as Run]], roots, {}, list[1] and math.huge or 0)
  for _, canvas in ipairs(list) do
    local own, record = getmetatable(canvas), canvases.records[canvas]
    local digest = host.digest_image(record.id)
    if is_after and own.verified == digest then
      own.verified = paint(canvas, own.calls)
    elseif not is_after and own.verified ~= digest then
      own.verified = paint(canvases.create(record.width, record.height), own.calls) == digest and digest
    end
  end
  host.swap_random(random)
  for node, snapshot in next, state.before do -- the callbacks are to leave no other trace
    snapshots.restore(node, snapshot)
  end
end

return painted
