-- What the calls of `moth.gfx` share, and the checking of their tables of fields.
local check = require "check"
local schema = require "schema"

local draw_options = {}

---The host's slot for something that is drawn once.
draw_options.SCRATCH = 0

function draw_options.fail_outside_drawing()
  check.fail("moth.gfx works only inside moth.draw, canvas:draw or the draw method of an object")
end

---@param names string besides those that every call takes
---@return table<string, string>
function draw_options.known(names)
  return check.set_of(schema.DRAW_OPTIONS.ShapeFields .. " " .. names)
end

-- A walk over each table would cost more than a sprite does, so after the first calls of a tick only
-- some are checked. Those shift with each tick, so that every call of a frame soon has its turn.
-- Which are met depends on the frame rate, so they give a warning and never an error.
local FIRST_CALLS, STRIDE = 100, 127
local turn = { passing = 0, checked = 0, shift = 0 }

function draw_options.begin_tick()
  turn.passing, turn.checked, turn.shift = 0, 0, (turn.shift + 1) % STRIDE
end

---For `moth.gfx.sprite` and `moth.gfx.text`.
---@param owner string
---@param names string besides those that both take
---@return fun(look: any)
function draw_options.checker(owner, names)
  local known, what = draw_options.known(schema.DRAW_OPTIONS.SpriteFields .. " " .. names), owner .. ": the fields"
  return function(look)
    check.type(look, "table", what)
    if turn.passing > 0 then
      turn.passing = turn.passing - 1
      return
    end
    turn.checked = turn.checked + 1
    turn.passing = turn.checked < FIRST_CALLS and 0 or turn.checked == FIRST_CALLS and turn.shift or STRIDE - 1
    if look.x ~= nil then -- an object or the like, with fields of its own
      return
    elseif turn.checked <= FIRST_CALLS then
      check.options(look, known, owner)
    else
      local ok, reason = pcall(check.options, look, known, owner)
      if not ok then
        check.warn(tostring(reason))
      end
    end
  end
end

return draw_options
