-- `moth.input`.
local check = require "check"
local host = require "host"
local normal_form = require "normal_form"
local schema = require "schema"

local self, input_state = host.self, host.input_state

---What the player does in this tick. A name is an action, or else a key or a button. With `key:` in front
---it is never an action.
---@class moth.input
local input = {}

local ASK, AXIS = schema.ASK, schema.AXIS

---@type table<string, integer>
local ids = {}

---@param name string
---@param question integer
---@return number
local function ask(name, question)
  local id = ids[name]
  if not id then
    id = check.result(host.find_input(check.type(name, "string", "moth.input: the name")))
    ids[name] = id
  end
  return input_state(self, id, question)
end

---Whether it is held. A tap too short to span a tick counts for one.
---@param name string
---@return boolean
function input.down(name)
  return ask(name, ASK.down) == 1
end

---Whether it went down since the last tick. Exactly one tick sees each press.
---@param name string
---@return boolean
function input.pressed(name)
  return ask(name, ASK.pressed) == 1
end

---Whether it was let go since the last tick; for an action, whether its last control was.
---@param name string
---@return boolean
function input.released(name)
  return ask(name, ASK.released) == 1
end

---Like `pressed`, and true again whenever a held key or gamepad control repeats, as in a text box or a menu.
---@param name string
---@return boolean
function input.repeated(name)
  return ask(name, ASK.repeated) == 1
end

---Like `pressed`, and hides the press from the rest of the tick.
---@param name string
---@return boolean
function input.consume(name)
  return ask(name, ASK.consume) == 1
end

---The name of a key or button that went down since the last tick, as `moth.input.bind` takes it. A gamepad's has its
---number, as in `"pad1_a"`.
---@return string?
function input.any_pressed()
  return host.any_pressed()
end

---From -1 to 1. Sticks and triggers give the values between.
---@param negative string
---@param positive string
---@return number
function input.axis(negative, positive)
  return ask(positive, ASK.amount) - ask(negative, ASK.amount)
end

---The pointer, in logical screen pixels. Over the black bars it is outside the screen.
---@return number x, number y
function input.mouse()
  return host.pointer(self, AXIS.mouse_x), host.pointer(self, AXIS.mouse_y)
end

---How far the wheel turned since the last tick; away from the player is positive `y`.
---@return number x, number y
function input.wheel()
  return host.pointer(self, AXIS.wheel_x), host.pointer(self, AXIS.wheel_y)
end

---The UTF-8 text typed since the last tick, by the player's layout. Input methods and on-screen keyboards are on
---while a game keeps calling this.
---@return string
function input.text()
  return normal_form.of(host.typed_text())
end

---Makes an action, or changes what it stands for.
---@param action string
---@param controls string|string[] keys and buttons
---@param ... string more of them
function input.bind(action, controls, ...)
  check.type(action, "string", "moth.input.bind: the action")
  local list = type(controls) == "table" and controls or { controls or false, ... }
  for i = 1, #list do
    check.type(rawget(list, i), "string", "moth.input.bind: a key or button")
  end
  check.result(host.bind_action(action, list))
end

return input
