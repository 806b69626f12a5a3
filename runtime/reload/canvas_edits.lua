-- A canvas that play has painted with a few calls, such as a palette swap in `moth.load`, is painted
-- again when an image changes. That is safe only if those calls still give just what it holds.
local canvases = require "canvases"
local heap = require "heap"
local hooks = require "hooks"
local host = require "host"
local images = require "images"
local merge = require "merge"
local snapshots = require "snapshots"
local world = require "world"

local canvas_edits = {}

local MAX_CALLS = 16
local Canvas = heap.shallow_copy(canvases.Canvas)
local has_read_pixels = false

---What play has painted. It is the canvas's metatable: in a weak table, a callback that leads back to
---the canvas would keep it for ever.
---@class CanvasLog
---@field calls table[] those that paint through a callback, or clear
---@field has_data? boolean pixels were given to it, which the game may have worked out from an image
---@field drawn_tick? integer when it was last drawn into
---@field verified? string|false its digest, if the calls give that
---@field is_reported? boolean

---@param canvas moth.Canvas
---@param name string
---@param ... any
local function log(canvas, name, ...)
  if hooks.run then
    return
  elseif not getmetatable(canvas).calls then
    setmetatable(canvas, heap.shallow_copy(getmetatable(canvas)))
    getmetatable(canvas).calls = {}
  end
  local own = getmetatable(canvas)
  own.has_data = own.has_data or name == "set_pixel" or name == "write" and type((...)) ~= "function"
  own.drawn_tick = (name == "draw" or name == "draw_world") and world.ticks or own.drawn_tick
  if #own.calls <= MAX_CALLS and name ~= "set_pixel" and name ~= "draw_world" then
    table.insert(own.calls, { name = name, n = select("#", ...), ... })
  end
end

---@param moth table
function canvas_edits.install(moth)
  hooks.wrap({ [canvases.Canvas] = "clear draw draw_world set_pixel write" }, function(call, name)
    return function(canvas, ...)
      call(canvas, ...)
      log(canvas, name, ...)
    end
  end)
  local create, pixel = moth.pixels, images.Image.pixel
  function moth.pixels(width, height, data, options)
    local canvas = create(width, height, data, options)
    log(canvas, "write", data)
    return canvas
  end
  function images.Image.pixel(image, x, y)
    has_read_pixels = has_read_pixels or not canvases.records[image]
    return pixel(image, x, y)
  end
end

---@param target moth.Canvas
---@param calls table[]
---@return string|false digest
local function paint(target, calls)
  Canvas.clear(target)
  for _, call in ipairs(calls) do
    if not pcall(Canvas[call.name], target, table.unpack(call, 1, call.n)) then
      return false
    end
  end
  return host.digest_image(images.ids[target])
end

---Visits the canvases that play has painted, and then undoes what their callbacks did to the game.
---@param globals table
---@param visit fun(canvas: moth.Canvas, own: CanvasLog, digest: string|false)
local function each(globals, visit)
  local list, roots = {}, { globals }
  for canvas in next, canvases.records do
    local calls = getmetatable(canvas).calls
    list[#list + 1], roots[#roots + 1] = calls and canvas, calls and #calls <= MAX_CALLS and calls or nil
  end
  table.sort(list, snapshots.is_older)
  local state, random = { before = {}, objects = {}, mark = math.huge }, host.swap_random()
  snapshots.extend(state --[[@as Run]], roots, {}, roots[2] and math.huge or 0)
  for _, canvas in ipairs(list) do
    local own = getmetatable(canvas)
    visit(canvas, own, #own.calls <= MAX_CALLS and host.digest_image(images.ids[canvas]))
  end
  host.swap_random(random)
  snapshots.restore_all(state.before)
end

---Comes before images change, to find the canvases that can follow them.
---@param globals table
function canvas_edits.verify(globals)
  each(globals, function(canvas, own, digest)
    if digest and own.verified ~= digest then
      own.verified = paint(canvases.create(canvas.width, canvas.height), own.calls) == digest and digest
    end
  end)
end

---Paints those again, and reports the others once, unless play is still drawing into them.
---@param globals table
function canvas_edits.repaint(globals)
  each(globals, function(canvas, own, digest)
    local follows = digest and own.verified == digest
    own.verified = follows and paint(canvas, own.calls)
    local is_stale = has_read_pixels and (own.has_data or not follows) or own.drawn_tick and not follows
    if is_stale and not own.is_reported and (own.drawn_tick or -math.huge) < world.ticks - 1 then
      own.is_reported = true
      merge.report("a %dx%d canvas may still show what play took from the old image", canvas.width, canvas.height)
    end
  end)
end

return canvas_edits
