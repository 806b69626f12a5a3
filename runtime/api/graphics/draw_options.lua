-- What the calls of `moth.gfx` share, and the checking of their tables of fields.
local check = require "check"
local host = require "host"
local schema = require "schema"

local draw_options = {}

---The host's slot for something that is drawn once.
draw_options.IMMEDIATE = 0

function draw_options.fail_outside_drawing()
  check.fail("moth.gfx works only inside moth.draw, canvas:draw or the draw method of an object")
end

---@param names string besides those that every call takes
---@return table<string, string>
function draw_options.known(names)
  return check.set_of(schema.DRAW_OPTIONS.ShapeFields .. " " .. names)
end

-- LuaJIT never makes the table of `sprite(image, x, y, { alpha = a })` unless its keys are walked,
-- and making it costs as much as the sprite. So past the first calls of a tick, only some are
-- checked. Those shift with each tick, so that every call of a frame soon has its turn.
local FIRST_CALLS, STRIDE = 2000, 127
local turn = { passing = 0, left = FIRST_CALLS, shift = 0 }

function draw_options.begin_tick()
  turn.passing, turn.left, turn.shift = 0, FIRST_CALLS, (turn.shift + 1) % STRIDE
end

---For `moth.gfx.sprite` and `moth.gfx.text`.
---@param owner string
---@param names string besides those that both take
---@return fun(params: any)
function draw_options.checker(owner, names)
  local known, what = draw_options.known(schema.DRAW_OPTIONS.SpriteFields .. " " .. names), owner .. ": the fields"
  return function(params)
    check.type(params, "table", what)
    if turn.passing > 0 then
      turn.passing = turn.passing - 1
      return
    end
    turn.left = turn.left - 1
    turn.passing = (turn.left > 0 or host.is_testing()) and 0 or turn.left == 0 and turn.shift or STRIDE - 1
    -- With an `x` it is an object or the like, which has fields of its own.
    if params.x == nil then
      check.options(params, known, owner)
    end
  end
end

return draw_options
