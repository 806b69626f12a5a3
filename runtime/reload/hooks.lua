-- Wraps functions of the API, so that the reloader sees their calls.
local handles = require "handles"
local snapshots = require "snapshots"

local hooks = {}

---Set while a top level runs.
---@type Run?
hooks.run = nil

---@alias Functions table<table, string> the names of those in each table
---@alias Interceptor fun(run: Run, name: string, call: function, ...): ...

---@param functions Functions
---@param wrapper fun(call: function, name: string): function
function hooks.wrap(functions, wrapper)
  for owner, names in next, functions do
    for name in string.gmatch(names, "%S+") do
      owner[name] = wrapper(owner[name], name)
    end
  end
end

---Takes over only the calls that a top level makes.
---@param functions Functions
---@param interceptor Interceptor
function hooks.intercept(functions, interceptor)
  hooks.wrap(functions, function(call, name)
    return function(...)
      if hooks.run then
        return interceptor(hooks.run, name, call, ...)
      end
      return call(...)
    end
  end)
end

---Whether the run has made a value. A bus or a playback only stands for something else.
---@param run Run
---@param value any
---@return boolean
function hooks.is_own(run, value)
  local name = handles.name(value)
  return name ~= "a bus" and snapshots.is_newer(name == "a playback" and value.object or value, run.mark)
end

return hooks
