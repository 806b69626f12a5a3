-- Scene tests: `test`, and the `t` that each test is given.
local check = require "check"
local difference = require "difference"
local host = require "host"
local normal_form = require "normal_form"
local objects = require "objects"
local sandbox = require "sandbox"

local testing = {}

---Drives the game and checks it. A check that fails ends the test.
---@class moth.Test
local Test = {}

local recording = false
---The first and the last failed check or error of the game. One fails the test even if it was caught.
---@type string?, string?
local failure, last_failure

---How the newest start of the game quit.
---@class Quit
---@field by_itself? boolean and not because the test called `moth.quit`
---@field expected? boolean the test has asked for the status
---@field missed_at? string where the test asked for ticks that did not run
---@field relied_on? string the same, once a check or the test's end has followed
local quit = {}

---@param ok boolean
---@param ... any
---@return any ...
local function note_failure(ok, ...)
  if not ok then
    failure, last_failure = failure or ..., ...
    error((...), 0)
  end
  return ...
end

---Calls a function whose error fails the test: a check, or one that runs the game.
---@param action function
---@param ... any
---@return any ...
local function run_check(action, ...)
  return note_failure(pcall(action, ...))
end

---@param problem? string
---@param message any
local function fail_if(problem, message)
  quit.relied_on = quit.missed_at
  if problem then
    run_check(check.fail, "%s%s", message ~= nil and tostring(message) .. ": " or "", problem)
  end
end

local function check_not_recording()
  if recording then
    check.fail("the game cannot start again inside t:record")
  end
end

---Comes after the game has loaded or run ticks.
local function notice_quit()
  if host.quit_status() then
    quit.by_itself = true
    run_check(host.end_game)
  end
end

---Whether a value is `t`, or a function that refers to it, also through other functions.
---@param value any
---@param seen table<function, true>
---@return boolean
local function uses_test(value, seen)
  if type(value) == "function" and not seen[value] then
    seen[value] = true
    for i = 1, debug.getinfo(value, "u").nups do
      if uses_test(select(2, debug.getupvalue(value, i)), seen) then
        return true
      end
    end
  end
  return rawequal(value, Test)
end

---Comes before the test leaves a start of the game behind.
local function check_ending()
  local seen = {}
  for _, action in ipairs(host.newest_start().unfinished()) do
    if uses_test(action, seen) then
      local info = debug.getinfo(action, "S")
      local problem = "the function at %s:%d uses t, but its task has not finished; step further, or cancel the task"
      fail_if(string.format(problem, info.short_src, info.linedefined))
    end
  end
  local status, missed_at, expected = host.quit_status(), quit.relied_on, quit.expected
  if status and not expected and (status ~= 0 or missed_at) then
    local when = missed_at and " before the ticks that " .. missed_at .. " asks for" or ""
    fail_if(string.format("the game quit with status %d%s; if it should, check t:quit_status()", status, when))
  end
  quit = {}
end

---Fails unless the value is neither `false` nor `nil`.
---@param value any
---@param message? string
function Test:ok(value, message)
  fail_if(not value and "expected a true value, got " .. tostring(value) or nil, message)
end

---Fails unless they are equal, and lists the differences. Tables are compared by their contents and
---their kinds or classes. Proxies and Moth's own values, such as images, equal only themselves, and NaN nothing.
---Strings that Unicode holds to be the same text are equal.
---@param actual any
---@param expected any
---@param message? string
function Test:equal(actual, expected, message)
  fail_if(difference.between(actual, expected), message)
end

---Like `equal`, but numbers, in tables too, may differ by the tolerance.
---@param actual number|table
---@param expected number|table
---@param tolerance? number (default: 1e-6)
---@param message? string
function Test:near(actual, expected, tolerance, message)
  tolerance = check.at_least(tolerance or 1e-6, 0, "t:near: the tolerance")
  if type(actual) ~= "number" and type(actual) ~= "table" then
    run_check(check.wrong, actual, "t:near: actual", "a number or a table")
  end
  local problem = difference.between(actual, expected, tolerance)
  fail_if(problem and string.format("not within %.14g: %s", tolerance, problem), message)
end

---Fails unless the function raises an error whose message, apart from its place, holds the text. It may be a
---failed check or an error of the game, which then does not fail the test.
---@param action function
---@param text? string
---@return string message
function Test:fails(action, text)
  text = check.type(text or "", "string", "t:fails: the text")
  local earlier = failure
  local ok, reason = pcall(check.type(action, "function", "t:fails: the action"))
  fail_if(ok and "expected an error, but there was none" or nil)
  reason = tostring(reason)
  -- The calls and the place name files and functions, so they count only for a text that asks for one.
  local message = string.find(text, "  at ", 1, true) and reason or string.gsub(reason, "\n  at .*", "\n")
  if not string.find(text, "%.lua") and not string.find(text, ":%d") then
    message = string.gsub(message, "%S*%.lua:%d+:?", "")
  end
  if not string.find(normal_form.of(message), normal_form.of(text), 1, true) then
    fail_if(string.format("expected an error with %s, got: %s", difference.show(text), reason))
  end
  -- After any other error, a failure was caught on the way.
  if last_failure and string.find(reason, string.match(last_failure, "[^\n]*"), 1, true) then
    failure = earlier
  end
  return reason
end

---Runs ticks, unless the game has quit. Nothing is drawn.
---@param ticks? integer (default: 1)
function Test:step(ticks)
  for _ = 1, check.whole(ticks or 1, 0, 1e9, "t:step: the number of ticks") do
    if host.quit_status() then
      quit.missed_at = quit.missed_at or quit.by_itself and host.where() or nil
      run_check(host.end_game)
      return
    end
    run_check(host.step_game)
    notice_quit()
  end
end

---What the game has given to `moth.quit`, or `nil` while it goes on. Without this call, a test fails
---if the game quits with another status than 0, or before a tick that the test asks for.
---@return integer?
function Test:quit_status()
  quit.expected = host.quit_status() ~= nil
  return host.quit_status()
end

---Holds an action, key or button down from the next tick on.
---@param name string
---@param amount? number how far a stick or trigger is pushed, from 0 to 1 (default: 1)
function Test:hold(name, amount)
  check.type(name, "string", "the name of the action, key or button")
  host.send_control(name, check.within(amount or 1, 0, 1, "t:hold: the amount"))
end

---Lets go of an action, key or button from the next tick on.
---@param name string
function Test:release(name)
  self:hold(name, 0)
end

---Holds an action, key or button for one tick, and runs that tick.
---@param name string
function Test:tap(name)
  self:hold(name)
  self:step()
  self:release(name)
end

---Moves the pointer, in logical screen pixels.
---@param x number
---@param y number
function Test:mouse(x, y)
  host.send_event("mouse", check.number(x, "the pointer's x"), check.number(y, "the pointer's y"))
end

---Moves the pointer and taps a button there, which takes one tick.
---@param x number
---@param y number
---@param button? string (default: `"mouse_left"`)
function Test:click(x, y, button)
  self:mouse(x, y)
  self:tap(button or "mouse_left")
end

---Turns the wheel, which takes one tick.
---@param x number
---@param y number
function Test:wheel(x, y)
  host.send_event("wheel", check.number(x, "t:wheel: x"), check.number(y, "t:wheel: y"))
  self:step()
end

---Types text, which takes one tick.
---@param text string
function Test:type(text)
  host.send_text(check.type(text, "string", "t:type: the text"))
  self:step()
end

---Gives the window the keyboard, or takes it away, from the next tick on.
---@param focused boolean
function Test:focus(focused)
  host.send_event("focus", check.type(focused, "boolean", "t:focus: the argument") and 1 or 0, 0)
end

local PICTURE_OPTIONS = { between = true }

---Which moment a picture shows.
---@class moth.PictureOptions
---@field between? number from 0, the tick before, to 1, the newest tick (default: 1)

---@param options any
---@param method string
---@return number
local function between(options, method)
  options = check.options(options, PICTURE_OPTIONS, method)
  return check.within(options.between or 1, 0, 1, "the option between")
end

---The colour of a pixel of the screen, from 0 to 255.
---@param x number
---@param y number
---@param options? moth.PictureOptions
---@return integer r, integer g, integer b, integer a
function Test:pixel(x, y, options)
  x = check.whole(math.floor(check.number(x, "t:pixel: x")), 0, host.width - 1, "t:pixel: x")
  y = check.whole(math.floor(check.number(y, "t:pixel: y")), 0, host.height - 1, "t:pixel: y")
  return run_check(host.read_pixel, x, y, between(options, "t:pixel"))
end

---The whole screen: a red, a green and a blue byte for each pixel, row by row.
---@param options? moth.PictureOptions
---@return string
function Test:picture(options)
  return run_check(host.read_picture, between(options, "t:picture"))
end

---Compares the screen with `tests/golden/FILE/NAME.png`. The test goes on, and fails at its end.
---@param name string
---@param options? moth.PictureOptions
function Test:snapshot(name, options)
  check.type(name, "string", "t:snapshot: the name")
  if #name > 100 or not string.find(name, "^[%w_\128-\255][%w_%-. \128-\255]*$") then
    check.wrong(name, "t:snapshot: the name", "up to 100 letters, digits, spaces, _, - and .")
  end
  run_check(host.snapshot, name, host.where() or "?", between(options, "t:snapshot"))
end

---Every call of `sound:play` since the game started, oldest first.
---@param path? string only those of this file
---@return moth.Played[]
function Test:sounds(path)
  path = path ~= nil and check.result(host.clean_path(check.type(path, "string", "t:sounds: the path"))) or nil
  if path and not host.file_exists(path) then
    check.result(host.read_file(path))
  end
  local list = {}
  for _, played in ipairs(host.newest_start().played) do
    list[#list + 1] = (not path or played.path == path) and played or nil
  end
  return list
end

-- How far back the host can mix.
local MAX_HEARD_TICKS = math.ceil(5 * host.tick_rate)

---How loud the mix was in the last ticks, from 0 to 1.
---@param ticks? integer up to five seconds of them (default: 1)
---@return number root_mean_square, number peak
function Test:loudness(ticks)
  return host.read_loudness(check.whole(ticks or 1, 1, MAX_HEARD_TICKS, "t:loudness: the number of ticks"))
end

---The mix of the last ticks, as 48,000 numbers a second from -1 to 1.
---@param ticks? integer up to five seconds of them (default: 1)
---@return number[] left, number[] right
function Test:samples(ticks)
  return host.read_samples(check.whole(ticks or 1, 1, MAX_HEARD_TICKS, "t:samples: the number of ticks"))
end

---Ends the game, so that `moth.quitting` runs, and starts it afresh. Saves are kept.
---@param arguments? string[] for `moth.load`
function Test:restart(arguments)
  check_not_recording()
  local list = check.type(arguments or {}, "table", "t:restart: the arguments")
  for i = 1, #list do
    if type(rawget(list, i)) ~= "number" then
      check.type(rawget(list, i), "string", "t:restart: arguments[" .. i .. "]")
    end
  end
  run_check(host.end_game)
  check_ending()
  run_check(host.restart_game, arguments)
  notice_quit()
end

local REPLAY_OPTIONS = { check = true }

---Starts the game afresh as a recording did, and plays it to its end. Fails at the first tick
---that differs from the recording, unless `check` is `false`.
---@param path string within the game's folder
---@param options? { check?: boolean }
function Test:replay(path, options)
  check_not_recording()
  options = check.options(options, REPLAY_OPTIONS, "t:replay")
  path = check.result(host.clean_path(check.type(path, "string", "t:replay: the path")))
  check_ending()
  run_check(host.replay_game, path, options.check ~= false)
  notice_quit()
end

---Starts the game afresh and runs `play`. With `--update`, that run is written as a recording.
---@param path string within the game's folder, ending in ".replay"
---@param play fun(t: moth.Test) may give input and look, but must not change the game
function Test:record(path, play)
  check_not_recording()
  check.type(play, "function", "t:record: play")
  if not string.find(check.type(path, "string", "t:record: the path"), "%.replay$") then
    check.wrong(path, "t:record: the path", 'one that ends in ".replay"')
  end
  check_ending()
  run_check(host.record_game, check.result(host.clean_path(path)))
  notice_quit()
  recording = true
  local ok, reason = xpcall(play, objects.add_traceback, self)
  recording = false
  if not ok then
    error(reason, 0)
  end
  run_check(host.record_game)
end

for name, method in pairs(Test) do
  Test[name] = function(self, ...)
    if not rawequal(self, Test) then
      run_check(check.fail, "t:%s must be called with a colon", name)
    elseif name == "equal" and select("#", ...) < 2 then
      run_check(check.fail, "t:equal needs two values, the actual and the expected one")
    end
    return method(self, ...)
  end
end

---A test file sees the globals of the game that is running, also after a restart.
---@param own table
---@return table
local function environment(own)
  return setmetatable(own, {
    __index = function(_, name)
      return host.newest_start().globals[name]
    end,
    __newindex = function(_, name, value)
      host.newest_start().globals[name] = value
    end,
  })
end

---@param body fun(t: moth.Test)
local function run_test(body)
  notice_quit()
  body(Test)
  if not failure then
    run_check(host.end_game)
    quit.relied_on = quit.missed_at
    check_ending()
  end
  if failure then
    error(failure .. "\n(this was caught, but only t:fails may catch a failed check or an error of the game)", 0)
  end
end

---@param path string
---@param number integer
function testing.run(path, number)
  ---@type function[], table<string, string>
  local bodies, places = {}, {}
  local running = false

  ---@param name string
  ---@param body fun(t: moth.Test)
  local function test(name, body)
    check.type(name, "string", "test: the name")
    check.type(body, "function", "test: the body")
    if running then
      check.fail("a test cannot be declared inside another")
    elseif places[name] then
      check.fail("the test at %s has the same name", places[name])
    end
    bodies[#bodies + 1], places[name] = body, host.where() or path
    host.declare_test(name, places[name])
  end

  sandbox.compile(path, environment { test = test })()
  running = true
  if number > 0 then
    run_test(bodies[number])
  end
end

return testing
